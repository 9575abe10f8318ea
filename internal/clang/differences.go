package clang

import (
	"cmend/internal/clang/messages"
	"cmend/internal/source"
)

func classify(e messages.Error, program string) source.Diagnostic {
	return e.Diagnostic(program)
}

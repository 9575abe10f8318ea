package syntax

import (
	"slices"
	"strings"

	"cmend/internal/source"
	"cmend/internal/spelling"
	"cmend/internal/syntax/library"
)

// link reports what the linker would: names that are used and defined nowhere, and the lack of a main.
func (p *parser) link() {
	for _, symbol := range p.program.Symbols {
		if symbol.linked && !symbol.defined && symbol.firstUse != nil &&
			!library.Links(symbol.Name) && !strings.HasPrefix(symbol.Name, "__builtin_") {
			p.report(source.Undefined, symbol.firstUse, symbol.Name)
		}
	}
	if main := p.linked["main"]; main == nil || !main.defined {
		if i := slices.IndexFunc(p.program.Symbols, meantAsMain); i >= 0 {
			symbol := p.program.Symbols[i]
			p.report(MisspeltMain, &p.program.Tokens[symbol.Token], symbol.Name)
		} else {
			p.warn(NoMain, &p.program.Tokens[0], "main")
		}
	}
	slices.SortStableFunc(p.program.Errors, func(a, b Problem) int { return a.Token - b.Token })
}

// meantAsMain says whether a function is spelt nearly like main, has its shape, and is never called.
func meantAsMain(symbol *Symbol) bool {
	if symbol.Class != FunctionName || !symbol.Initialized || symbol.Uses > 0 || symbol.Token < 0 || symbol.internal {
		return false
	}
	parameters, result := symbol.Type.Parameters, symbol.Type.Elem.Kind
	return (len(parameters) == 0 || len(parameters) == 2 && parameters[0].Kind == Int && parameters[1].Kind == Pointer) &&
		(result == Int || result == Void) && spelling.Distance(strings.ToLower(symbol.Name), "main") <= 1
}

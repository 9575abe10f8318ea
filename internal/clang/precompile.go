package clang

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// maxPrecompiled bounds the cache. A precompiled header is about 300 kB.
const maxPrecompiled = 64

const precompiledPath = "/precompiled.pch"

// leadingInclude matches blanks and comments, and then a line that only includes a header. It gives up at a
// backslash or a trigraph in a comment, which may join lines.
var leadingInclude = regexp.MustCompile(`^(?:\s|//` + plain + `*\r?\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*` +
	`(#[ \t]*include[ \t]*<([\w/.]+)>)[ \t]*(?://` + plain + `*)?\r?\n`)

const plain = `[^\\\r\n]`

// directive is an #include of a library header.
type directive struct {
	header string
	source.Span
}

// leadingIncludes returns the includes that come before anything else in a program. Nothing in the program can
// change what those declare.
func leadingIncludes(program string) []directive {
	program = messages.WithoutMark(program)
	var found []directive
	for done := 0; ; {
		m := leadingInclude.FindStringSubmatchIndex(program[done:])
		if m == nil || strings.Contains(program[done:done+m[1]], "??/") {
			return found
		}
		header := program[done+m[4] : done+m[5]]
		if set, _ := library.Header(header); set == (library.HeaderSet{}) {
			return found
		}
		found = append(found, directive{header, source.Span{Start: done + m[2], End: done + m[3]}})
		done += m[1]
	}
}

// precompile gives the job a precompiled header for exactly the includes that all the programs start with. It
// returns the programs with those lines blanked, so that every byte keeps its place.
func (c *Checker) precompile(ctx context.Context, job *Job, triple string, programs []string, dialect source.Dialect, flags []string) ([]string, error) {
	texts := slices.Clone(programs)
	for name := range dialect.Headers {
		if _, hidesOne := library.Header(name); hidesOne {
			return texts, nil
		}
	}
	includes := make([][]directive, len(programs))
	for i, program := range programs {
		includes[i] = leadingIncludes(program)
	}
	var header strings.Builder
	blanks := make([][]source.Edit, len(programs))
	for n, first := range includes[0] {
		if slices.ContainsFunc(includes, func(d []directive) bool { return len(d) <= n || d[n].header != first.header }) {
			break
		}
		header.WriteString("#include <" + first.header + ">\n")
		for i, d := range includes {
			blanks[i] = append(blanks[i], source.Edit{Span: d[n].Span, Text: strings.Repeat(" ", d[n].End-d[n].Start)})
		}
	}
	if header.Len() == 0 {
		return texts, nil
	}
	compiled, err := c.precompiledHeader(ctx, triple, header.String(), dialect.Std(), flags)
	if compiled == nil {
		return texts, err
	}
	job.Files[precompiledPath] = compiled
	job.Args = append(job.Args, "-include-pch", precompiledPath, "-fno-validate-pch")
	for i, program := range programs {
		texts[i] = source.Apply(program, blanks[i])
	}
	return texts, nil
}

// precompiledHeader returns nil if the header has errors; the check then finds and places them.
func (c *Checker) precompiledHeader(ctx context.Context, triple, header, standard string, flags []string) ([]byte, error) {
	key := fmt.Sprint(triple, standard, flags, header)
	if compiled, ok := c.precompiled.Get(key); ok {
		return compiled, nil
	}
	// The sources go inside it, so that clang never looks for them again.
	job := frontEnd(triple, source.Dialect{Standard: standard},
		"-emit-pch", "-fmodules-embed-all-files", "-o", precompiledPath, "-x", "c-header", "/precompiled.h")
	job.Args = append(job.Args, flags...)
	job.Files["/precompiled.h"] = []byte(header)
	result, err := c.runner.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	c.precompiled.Add(key, result.Files[precompiledPath])
	return result.Files[precompiledPath], nil
}

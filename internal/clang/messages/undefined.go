package messages

import (
	"regexp"

	"cmend/internal/source"
)

// As GNU ld, lld and Apple's ld say it.
var undefined = regexp.MustCompile("undefined reference to [`']([^']+)'|undefined symbol: (\\S+)|\"_([^\"]+)\", referenced from")

// MissingSymbols returns the symbols that a linker's output calls undefined.
func MissingSymbols(output string) []string {
	var symbols []string
	for _, m := range undefined.FindAllStringSubmatch(output, -1) {
		symbols = append(symbols, m[1]+m[2]+m[3])
	}
	return symbols
}

// Undefined reports each missing symbol once, at its first use. It leaves out main, and the names in the
// course's headers: another file may define those.
func Undefined(symbols []string, program string, dialect source.Dialect) []source.Diagnostic {
	if len(symbols) == 0 {
		return nil
	}
	skip := map[string]bool{"main": true}
	for _, header := range dialect.Headers {
		for at := range Tokens(header) {
			skip[header[at.Start:at.End]] = true
		}
	}
	uses := firstUses(program)
	var found []source.Diagnostic
	for _, name := range symbols {
		if !skip[name] {
			skip[name] = true
			found = append(found, source.Diagnostic{Kind: source.Undefined, Span: uses[name], Name: name})
		}
	}
	Sort(found)
	return found
}

// firstUses finds each name's first place between braces, which passes over its prototype, or else its first.
func firstUses(program string) map[string]source.Span {
	uses, inBody := map[string]source.Span{}, map[string]bool{}
	depth := 0
	for at := range Tokens(program) {
		switch text := program[at.Start:at.End]; text {
		case "{":
			depth++
		case "}":
			depth--
		default:
			if _, seen := uses[text]; !seen || depth > 0 && !inBody[text] {
				uses[text], inBody[text] = at, depth > 0
			}
		}
	}
	return uses
}

package messages

import (
	"iter"
	"strings"
	"unicode/utf8"

	"cmend/internal/source"
)

// Tokens yields a rough cut of C: words, literals, and single characters for the rest. It skips comments.
func Tokens(text string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for at := 0; at < len(text); {
			rest := text[at:]
			switch {
			case strings.HasPrefix(rest, "//"):
				at += through(rest, "\n")
			case strings.HasPrefix(rest, "/*"):
				at += 2 + through(rest[2:], "*/")
			case rest[0] <= ' ':
				at++
			default:
				span := source.Span{Start: at, End: at + tokenLength(rest)}
				if !yield(span) {
					return
				}
				at = span.End
			}
		}
	}
}

// through returns the length of text up to the end of the first mark, or all of it.
func through(text, mark string) int {
	if i := strings.Index(text, mark); i >= 0 {
		return i + len(mark)
	}
	return len(text)
}

// tokenLength is zero at a blank and at the end. A literal that is not closed ends with its line.
func tokenLength(text string) int {
	if text == "" || text[0] <= ' ' {
		return 0
	}
	n := 1
	switch first := text[0]; {
	case first == '"' || first == '\'':
		for ; n < len(text) && text[n] != '\n' && text[n] != '\r'; n++ {
			if text[n] == first {
				return n + 1
			}
			if text[n] == '\\' {
				n++
			}
		}
	case inWord(first):
		for n < len(text) && inWord(text[n]) {
			n++
		}
	default:
		_, n = utf8.DecodeRuneInString(text)
	}
	return min(n, len(text))
}

func inWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$'
}

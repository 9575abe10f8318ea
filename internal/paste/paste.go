// Package paste undoes what slides, chats and web pages do to code that is copied from them.
// The text of strings and comments stays as it is.
package paste

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cmend/internal/edit"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// The actions of the cleaners.
const (
	Fences      edit.Action = "markdown-fence"
	LineNumbers edit.Action = "line-numbers"
	LookAlikes  edit.Action = "look-alike-characters"
)

// Cleaner finds one kind of damage.
type Cleaner struct {
	Action edit.Action
	Edits  func(text string) []source.Edit
}

// Cleaners are to be run in order, each on the result of the last.
var Cleaners = []Cleaner{{Fences, fences}, {LineNumbers, lineNumbers}, {LookAlikes, lookAlikes}}

func remove(start, end int) source.Edit {
	return source.Edit{Span: source.Span{Start: start, End: end}}
}

var (
	fence      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^```+[\\w+]*[ \t]*(\r\n?|\n|$)") })
	lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x{feff}?([ \t]*(\d+)[.:|)]?(?:[ \t]\|)?[ \t]?)`) })
)

func fences(text string) (edits []source.Edit) {
	if !strings.Contains(text, "```") {
		return nil
	}
	for _, token := range syntax.Lex(text) {
		if token.StartsLine && token.Text == "`" {
			if match := fence().FindString(text[token.Start:]); match != "" {
				edits = append(edits, remove(token.Start, token.Start+len(match)))
			}
		}
	}
	return edits
}

// lineNumbers takes the numbers away if every line that is not blank starts with one, each above the last.
func lineNumbers(text string) (edits []source.Edit) {
	at, last := 0, -1
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			match := lineNumber().FindStringSubmatchIndex(line)
			if match == nil {
				return nil
			}
			number, err := strconv.Atoi(line[match[4]:match[5]])
			if err != nil || number <= last {
				return nil
			}
			last, edits = number, append(edits, remove(at+match[2], at+match[3]))
		}
		at += len(line)
	}
	if len(edits) < 3 {
		return nil
	}
	return edits
}

var plainForms = map[rune]string{
	'“': `"`, '”': `"`, '„': `"`, '″': `"`, '«': `"`, '»': `"`, '‘': "'", '’': "'", '′': "'", '´': "'",
	'–': "-", '—': "-", '−': "-", '‐': "-", '‑': "-", '×': "*", '∗': "*", '÷': "/", '⁄': "/", 'ˆ': "^", '∼': "~",
	'≤': "<=", '≥': ">=", '≠': "!=", '→': "->", '…': "...", '\u037e': ";", '、': ",", '。': ".", '【': "[", '】': "]",
}

// plainForm returns what a character stands for in code.
func plainForm(r rune) (text string, ok bool) {
	switch {
	case r < utf8.RuneSelf:
		return string(r), false
	case '！' <= r && r <= '～':
		return string(r - '！' + '!'), true
	case unicode.Is(unicode.Zs, r):
		return " ", true
	case unicode.Is(unicode.Cf, r):
		return "", true
	}
	text, ok = plainForms[r]
	return text, ok
}

// lookAlikes replaces the characters that only look like C's. It reads the text itself, since until the
// quotes are plain the lexer cannot tell what is in a string.
func lookAlikes(text string) (edits []source.Edit) {
	for at := len(text) - len(strings.TrimPrefix(text, "\ufeff")); at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		plain, changed := plainForm(r)
		if changed {
			edits = append(edits, source.Edit{Span: source.Span{Start: at, End: at + size}, Text: plain})
		}
		rest := text[at+size:]
		switch at += size; {
		case plain == `"` || plain == "'":
			closing := closingQuote(rest, plain, changed)
			if closing.End-closing.Start > 1 {
				edits = append(edits, source.Edit{Span: source.Span{Start: at + closing.Start, End: at + closing.End}, Text: plain})
			}
			at += closing.End
		case r == '/' && strings.HasPrefix(rest, "/"):
			at += len(firstLine(rest))
		case r == '/' && strings.HasPrefix(rest, "*"):
			_, after, _ := strings.Cut(rest[1:], "*/")
			at = len(text) - len(after)
		}
	}
	return edits
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// closingQuote finds the end of a literal in the text after its opening quote. A plain quote is closed by a
// look-alike only if there is no plain one on the line. With no quote at all the span is empty, at the line's end.
func closingQuote(text, quote string, openedByLookAlike bool) source.Span {
	var lookAlike source.Span
	at := 0
	for escaped := false; at < len(text) && text[at] != '\n' && text[at] != '\r'; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if plain, changed := plainForm(r); plain == quote && !escaped {
			here := source.Span{Start: at, End: at + size}
			if !changed || openedByLookAlike {
				return here
			}
			lookAlike = here
		}
		at, escaped = at+size, r == '\\' && !escaped
	}
	if lookAlike.End > 0 {
		return lookAlike
	}
	return source.Span{Start: at, End: at}
}

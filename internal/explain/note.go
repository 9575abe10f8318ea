package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cmend/internal/source"
)

// Note is all that there is to say about one mistake. Code in its texts stands between backquotes.
type Note struct {
	Code string
	// Span is where the mistake is, in the student's own text.
	source.Span
	// Hint, Message with Why, and Change each give more away than the last.
	Hint, Message, Why, Change string
	// ask is the change as a clause of a question, and offer the new text as that quotes it.
	ask, offer string
}

func newNote(key string, span source.Span, value func(placeholder string) string) Note {
	code, _, _ := strings.Cut(key, "/")
	text := func(name string) string { return fill(field(key, name), value) }
	return Note{Code: code, Span: span, Hint: text("hint"), Message: text("message"), Why: text("why"), Change: text("advice")}
}

// File is the note about a whole file, such as one in another language.
func File(code string, span source.Span) Note {
	return newNote(code, span, nil)
}

// maxAsked keeps a question short enough to read.
const maxAsked = 3

// Question asks which of some fixes for one mistake was meant, the likeliest first.
func Question(notes []Note) string {
	// Clauses that differ only in what they offer become one: "did you mean `i` or `j`".
	const gap = "\x00"
	var asks []string
	offers := map[string][]string{}
	for _, note := range notes {
		ask := note.ask
		if note.offer != "" {
			ask = strings.Replace(ask, note.offer, gap, 1)
		}
		if offers[ask] == nil && len(asks) < maxAsked {
			asks = append(asks, ask)
		}
		if !slices.Contains(offers[ask], note.offer) {
			offers[ask] = append(offers[ask], note.offer)
		}
	}
	for i, ask := range asks {
		asks[i] = strings.Replace(ask, gap, join(offers[ask], "either"), 1)
	}
	return capital(phrase("question", "{text}", join(asks, "or")))
}

// LineOnly is the message that gives away nothing but the line.
func LineOnly(warning bool) string {
	if warning {
		return phrase("line-warning")
	}
	return phrase("line")
}

// Hedged is a message with a word of doubt, for where no question may be asked.
func Hedged(message string) string {
	return phrase("unsure", "{text}", message)
}

// join makes a list, with the common phrase called last before its last item.
func join(items []string, last string) string {
	list := items[0]
	for i, item := range items[1:] {
		joint := "comma"
		if i == len(items)-2 {
			joint = last
		}
		list = phrase(joint, "{first}", list, "{second}", item)
	}
	return list
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

const longestQuote = 60 // characters

// quote shows a piece of a program, on one line.
func quote(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) == 0 {
		return phrase("nothing")
	}
	if len(runes) == 1 && !unicode.IsPrint(runes[0]) {
		return fmt.Sprintf("`%U`", runes[0])
	}
	if len(runes) > longestQuote {
		runes = append(runes[:longestQuote-1], '…')
	}
	if len(runes) > 1 { // a longer quote with a backquote in it would seem to end there
		return "`" + strings.ReplaceAll(string(runes), "`", "'") + "`"
	}
	return "`" + string(runes) + "`"
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return join(quoted, "and")
}

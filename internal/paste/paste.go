// Package paste undoes what slides, chats and web pages do to code that is copied from them.
// The text of strings and comments stays as it is.
package paste

import (
	"strings"

	"cmend/internal/edit"
	"cmend/internal/source"
)

// The actions of the cleaners.
const (
	Fences      edit.Action = "markdown-fence"
	LineNumbers edit.Action = "line-numbers"
	Entities    edit.Action = "html-entities"
	LookAlikes  edit.Action = "look-alike-characters"
)

// Cleaner finds one kind of damage.
type Cleaner struct {
	Action edit.Action
	Edits  func(text string) []source.Edit
}

// Cleaners are to be run in order, each on the result of the last, and only on a program that does not compile.
var Cleaners = []Cleaner{{Fences, fences}, {LineNumbers, lineNumbers}, {Entities, entities}, {LookAlikes, lookAlikes}}

func remove(start, end int) source.Edit {
	return source.Edit{Span: source.Span{Start: start, End: end}}
}

// afterMark is where a text starts, past any byte order mark.
func afterMark(text string) int {
	return len(text) - len(strings.TrimPrefix(text, "\ufeff"))
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// nextLine is the start of the line after the one that holds at, or the end of the text.
func nextLine(text string, at int) int {
	at += len(firstLine(text[at:]))
	if strings.HasPrefix(text[at:], "\r\n") {
		return at + 2
	}
	return min(at+1, len(text))
}

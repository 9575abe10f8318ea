package paste

import (
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// fences takes out Markdown's fences, and each stretch between or around them that is not code, such as a
// chat's words or the program's output.
func fences(text string) []source.Edit {
	marks := fenceMarks(text)
	if marks == nil {
		return nil
	}
	var edits []source.Edit
	drop := func(start, end int) {
		if n := len(edits); n > 0 && edits[n-1].End == start {
			edits[n-1].End = end
		} else if start < end {
			edits = append(edits, remove(start, end))
		}
	}
	at, kept := afterMark(text), false
	for _, mark := range append(marks, source.Span{Start: len(text), End: len(text)}) {
		if isCode(text[at:mark.Start]) {
			at, kept = mark.Start, true
		}
		drop(at, mark.End)
		at = mark.End
	}
	if !kept {
		return nil
	}
	return edits
}

// fenceMarks finds each run of three or more ` or ~ outside strings and comments, with the name of the
// language after it, and its line if it has that to itself.
func fenceMarks(text string) (marks []source.Span) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return nil
	}
	end := 0
	for _, token := range syntax.Lex(text) {
		isMark := strings.HasPrefix(text[token.Start:], "```") || token.StartsLine && strings.HasPrefix(text[token.Start:], "~~~")
		if !isMark || token.Start < end {
			continue
		}
		start := token.Start
		end = len(text) - len(strings.TrimLeft(text[start:], "`~"))
		if after := strings.TrimLeft(text[end:], languageLetters); after == "" || after[0] == '\r' || after[0] == '\n' {
			if end = len(text) - len(after); token.StartsLine {
				start, end = len(strings.TrimRight(text[:start], " \t")), nextLine(text, end)
			}
		}
		if n := len(marks); n > 0 {
			start = max(start, marks[n-1].End)
		}
		marks = append(marks, source.Span{Start: start, End: end})
	}
	return marks
}

const languageLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+ \t"

// isCode says whether some line starts or ends as only C's do.
func isCode(text string) bool {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		code, _, _ := strings.Cut(line, "//")
		code, _, _ = strings.Cut(code, "/*")
		if code = strings.TrimSpace(code); line != "" && (code == "" || strings.ContainsAny(code[len(code)-1:], ";{}")) ||
			strings.HasPrefix(line, "#include") || strings.HasPrefix(line, "#define") {
			return true
		}
	}
	return false
}

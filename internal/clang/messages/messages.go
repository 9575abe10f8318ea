// Package messages reads what gcc, clang and their linkers print, and places it in the program.
package messages

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/source"
)

// MaxErrors is the most errors that are reported for one program.
const MaxErrors = 100

// Message is one error or warning.
type Message struct {
	// Program is an index into the programs that were compiled.
	Program int
	// Span is the token at the compiler's caret, or the #include that leads to a header with the error.
	source.Span
	Text  string
	Notes []string
	// Header is the path of the header that holds the error, or "".
	Header         string
	Warning, Fatal bool
}

// File is a program, with the path that the compiler knows it by.
type File struct {
	Path, Text string
}

var (
	message  = regexp.MustCompile(`^(.+?):(\d+):(?:(\d+):)? (fatal error|error|warning|note): (.*)`)
	included = regexp.MustCompile(`^(?:In file included| +) from (.+?):(\d+)(?::\d+)?[:,]$`)
	header   = regexp.MustCompile(`^<[\w./+-]+>`)
)

// Read returns the messages in a compiler's output, in its order. The compiler must count columns in bytes.
// Messages that belong to none of the files are left out.
func Read(output string, files []File) []Message {
	lines := make([]*source.Lines, len(files))
	// locate returns the file with a path, and the span of one of its lines.
	locate := func(path, number string) (int, source.Span) {
		i := slices.IndexFunc(files, func(f File) bool { return f.Path == path })
		if i < 0 {
			return -1, source.Span{}
		}
		if lines[i] == nil {
			lines[i] = new(source.NewLines(files[i].Text))
		}
		return i, lines[i].Line(max(atoi(number), 1))
	}

	var found []Message
	include := Message{Program: -1} // compilers name an #include once, for all the errors that follow under it
	takesNotes := false
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		if m := included.FindStringSubmatch(line); m != nil {
			if i, span := locate(m[1], m[2]); i >= 0 {
				include = Message{Program: i, Span: span}
			}
			continue
		}
		m := message.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		path, number, column, level, text := m[1], m[2], m[3], m[4], m[5]
		if level == "note" {
			if takesNotes {
				found[len(found)-1].Notes = append(found[len(found)-1].Notes, text)
			}
			continue
		}
		e := include
		e.Header = path
		if i, span := locate(path, number); i >= 0 {
			start := min(span.Start+max(atoi(column)-1, 0), span.End)
			rest := files[i].Text[start:span.End]
			length := max(tokenLength(rest), len(header.FindString(rest)))
			e = Message{Program: i, Span: source.Span{Start: start, End: start + length}}
		}
		e.Text, e.Warning, e.Fatal = text, level == "warning", level == "fatal error"
		if takesNotes = e.Program >= 0; takesNotes {
			found = append(found, e)
		}
	}
	return found
}

// atoi reads digits; none are zero.
func atoi(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

// Diagnostic returns the message as an error in its program.
func (e Message) Diagnostic(program string) source.Diagnostic {
	d := source.Diagnostic{Kind: source.CompilerError, Span: e.Span, Detail: e.Text}
	if e.Header != "" {
		d.Detail = "in " + e.Header[strings.LastIndexAny(e.Header, `/\`)+1:] + ": " + e.Text
	} else if name := program[e.Start:e.End]; strings.Contains(e.Text, "'"+name+"'") {
		d.Name = name
	}
	return d
}

// Sort puts diagnostics in the order of the text.
func Sort(diagnostics []source.Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b source.Diagnostic) int { return a.Start - b.Start })
}

// WithoutMark blanks a byte order mark, so that it counts in the columns of the first line.
func WithoutMark(text string) string {
	if rest, ok := strings.CutPrefix(text, "\ufeff"); ok {
		return "   " + rest
	}
	return text
}

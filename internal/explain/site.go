package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Original is the program as the student wrote it. Notes quote it, and never a text that cmend has edited.
type Original struct {
	Text  string
	Lines source.Lines
}

func (o Original) line(offset int) int { return o.Lines.LineOf(offset) }

// Stage is the program at some point of a repair.
type Stage struct {
	*outline.Outline
	Original Original
	// Patch made this program of the original.
	Patch source.Patch
}

// Mistake is a problem of a stage, and the edits that mend it, if any are known.
type Mistake struct {
	Stage
	Problem syntax.Problem
	Action  edit.Action
	Edits   []source.Edit
}

// site is a mistake seen from its first edit.
type site struct {
	Mistake
	// i is the token in which, or before which, that edit starts.
	i int
	// old and new are what it takes and writes, without the blanks around them.
	old, new string
}

func newSite(m Mistake) site {
	if len(m.Edits) == 0 {
		return site{Mistake: m, i: m.Problem.Token}
	}
	m.Edits = source.Sorted(m.Edits)
	s := site{Mistake: m, i: m.TokenAt(m.Edits[0].Start)}
	s.old, s.new = s.sides(m.Edits[0])
	return s
}

func (s site) sides(e source.Edit) (old, written string) {
	return strings.TrimSpace(s.Text[e.Start:e.End]), strings.TrimSpace(e.Text)
}

// uniform says that the edits are one edit, made at one place or at several.
func (s site) uniform() bool {
	return !slices.ContainsFunc(s.Edits, func(e source.Edit) bool {
		old, written := s.sides(e)
		return old != s.old || written != s.new
	})
}

// span is the first edit's place, without the blanks that it takes along.
func (s site) span() source.Span {
	span := s.Edits[0].Span
	if s.old != "" {
		span.Start += strings.Index(s.Text[span.Start:span.End], s.old)
		span.End = span.Start + len(s.old)
	}
	return span
}

func (s Stage) origin(span source.Span) source.Span {
	origin, _ := s.Patch.Origin(span)
	return origin
}

// written is what the student wrote at a span.
func (s Stage) written(span source.Span) string {
	origin := s.origin(span)
	return s.Original.Text[origin.Start:origin.End]
}

func (s Stage) lineOf(span source.Span) string {
	return strconv.Itoa(s.Original.line(s.origin(span).Start))
}

func (s Stage) quoteToken(i int) string {
	if i < 0 {
		return quote("")
	}
	return quote(s.written(s.Tokens[i].Span))
}

// value is what a placeholder of the catalogue stands for.
func (s site) value(placeholder string) string {
	switch placeholder {
	case "name":
		return s.name()
	case "detail":
		return quote(s.Problem.Detail)
	case "words": // a compiler's own suggestion would give the fix away
		words, _, _ := strings.Cut(s.Problem.Detail, "; did you mean")
		return strings.TrimSuffix(words, ".")
	case "at":
		return quote(s.written(s.Problem.Span))
	case "old":
		return quote(s.written(s.span()))
	case "new":
		return quote(s.new)
	case "token", "after":
		return s.quoteToken(s.i)
	case "previous":
		return s.quoteToken(s.i - 1)
	case "before":
		return s.before()
	case "count":
		return strconv.Itoa(len(s.Edits))
	case "line":
		return s.lineOf(s.span())
	case "opened":
		return s.lineOf(s.Tokens[max(s.Places[s.i].Brace, 0)].Span)
	case "declared":
		return s.lineOf(s.Tokens[s.declaredElsewhere().Token].Span)
	case "declaration":
		return quote(s.declaration())
	case "character":
		return quote(s.old)
	case "unicode":
		return fmt.Sprintf("%U", []rune(s.Text[s.Edits[0].Start:s.Edits[0].End])[0])
	}
	return "{" + placeholder + "}"
}

// name quotes the problem's name as the student wrote it, in case an earlier fix has changed it.
func (s site) name() string {
	for i := s.Problem.Token; i >= s.Line(s.Problem.Token).First && s.Problem.Kind != syntax.Expected; i-- {
		if s.Word(i) == s.Problem.Name && s.written(s.Tokens[i].Span) != "" {
			return s.quoteToken(i)
		}
	}
	return quote(s.Problem.Name)
}

const longestPhrase = 32 // bytes

// before quotes the tokens that lead up to the site, within one statement and line.
func (s site) before() string {
	if s.i == 0 {
		return quote("")
	}
	first, end := s.i-1, s.Tokens[s.i-1].End
	for !s.Tokens[first].StartsLine && !s.Facts[first].StartsStatement && s.Kind(first-1) != syntax.LBrace {
		if end-s.Tokens[first-1].Start > longestPhrase {
			return quote("…" + s.written(source.Span{Start: s.Tokens[first].Start, End: end}))
		}
		first--
	}
	return quote(s.written(source.Span{Start: s.Tokens[first].Start, End: end}))
}

// declaration is the one that the first edit adds, with its type even if it joins another.
func (s site) declaration() string {
	if declarator, joins := strings.CutPrefix(s.new, ","); joins {
		for _, d := range s.Declarations {
			if d.First < s.i && s.i <= d.Last+1 && d.First < d.FirstDeclarator {
				return s.Text[s.Tokens[d.First].Start:s.Tokens[d.FirstDeclarator-1].End] + " " + declarator
			}
		}
	}
	if s.Kind(s.i) == syntax.Name && kindOf(s.new).IsTypeWord() {
		return s.new + " " + s.Word(s.i)
	}
	return strings.TrimSuffix(s.new, ";")
}

// declaredElsewhere returns the variable of the problem's name whose block has ended, in the same function, or nil.
func (s site) declaredElsewhere() *syntax.Symbol {
	body, ok := s.BodyAround(s.Problem.Token)
	for _, symbol := range slices.Backward(s.Symbols) {
		if ok && symbol.Name == s.Problem.Name && symbol.Class == syntax.Variable && !symbol.Implicit() &&
			body.Open < symbol.Token && symbol.End < s.Problem.Token {
			return symbol
		}
	}
	return nil
}

func (s site) declaredLater() bool {
	body, _ := s.BodyAround(s.Problem.Token)
	return slices.ContainsFunc(s.Symbols, func(symbol *syntax.Symbol) bool {
		return symbol.Name == s.Problem.Name && !symbol.Implicit() && s.Problem.Token < symbol.Token && symbol.Token < body.Close
	})
}

// kindOf is the kind of a text that is one token, and EOF for any other.
func kindOf(text string) syntax.Kind {
	if tokens := syntax.Lex(text); len(tokens) == 2 {
		return tokens[0].Kind
	}
	return syntax.EOF
}

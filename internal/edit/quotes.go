package edit

import (
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// loneQuote returns the first quote on the site's line that has no partner, or None.
func (s site) loneQuote(i int) int {
	for line, k := s.Line(i), s.Line(i).First; k < line.End; k++ {
		if s.Kind(k) == syntax.Quote || s.Kind(k) == syntax.Apostrophe {
			return k
		}
	}
	return outline.None
}

// closeQuote puts a quote in front of the site's token, so that the blanks before it are part of the text.
func closeQuote(quote string) maker {
	return func(s site) []source.Edit {
		if !s.follows() || s.loneQuote(s.i-1) == outline.None {
			return nil
		}
		if s.token().StartsLine {
			return edits(source.Insert(s.Tokens[s.i-1].End, quote))
		}
		return edits(source.Insert(s.token().Start, quote))
	}
}

// openQuote puts a quote straight after the previous token, for the same reason.
func openQuote(quote string) maker {
	return func(s site) []source.Edit {
		if !s.follows() || s.token().StartsLine || s.loneQuote(s.i) < s.i {
			return nil
		}
		at := s.Tokens[s.i-1].End
		if s.Kind(s.i-1) != syntax.LParen {
			at = s.token().Start
		}
		return edits(source.Insert(at, quote))
	}
}

// quoteCharacter turns a, * or \n into a character.
func quoteCharacter(s site) []source.Edit {
	last := s.i
	if s.kind() == syntax.Backslash {
		last++
	}
	if !s.inCode(last-s.i+1) || len(s.between(s.i, last)) != last-s.i+1 {
		return nil
	}
	return edits(s.replace(s.i, last, "'"+s.between(s.i, last)+"'"))
}

// callEnd returns the ) that ends the call around the site, going by the text of its line alone, or None.
func (s site) callEnd() int {
	end := outline.None
	for i := s.i; i < s.Line(s.i).End; i++ {
		if s.Kind(i) == syntax.RParen {
			if end = i; s.Kind(i+1) == syntax.Semicolon {
				break
			}
		}
	}
	return end
}

// formatEnd returns the comma between a format without quotes and its arguments: the first after the last %.
func (s site) formatEnd(end int) int {
	comma := outline.None
	for i := end - 1; i > s.i && s.Kind(i) != syntax.Percent; i-- {
		if s.Kind(i) == syntax.Comma {
			comma = i
		}
	}
	return comma
}

// quoteUpTo puts quotes around the text from the site to the end of the first argument, or of the call.
func quoteUpTo(firstArgument bool) maker {
	return func(s site) []source.Edit {
		if s.Kind(s.i-1) != syntax.LParen || s.Kind(s.i-2) != syntax.Name || !s.inCode(1) {
			return nil
		}
		end := s.callEnd()
		if firstArgument {
			end = s.formatEnd(end)
		}
		if end <= s.i || strings.ContainsAny(s.between(s.i, end), `";`) {
			return nil
		}
		return edits(source.Insert(s.Tokens[s.i-1].End, `"`), source.Insert(s.Tokens[end].Start, `"`))
	}
}

// extendString moves a closing quote past what was left outside it, as in `"%d"\n, x`.
func extendString(s site) []source.Edit {
	if s.kind() != syntax.String || !s.inCode(1) {
		return nil
	}
	end := s.i + 1
	for end < s.Line(s.i).End && s.Kind(end) != syntax.Comma && s.Kind(end) != syntax.RParen {
		if kind := s.Kind(end); kind == syntax.String || kind == syntax.Quote || kind == syntax.Semicolon {
			return nil
		}
		end++
	}
	if end == s.i+1 || end == s.Line(s.i).End {
		return nil
	}
	return edits(source.Edit{Span: source.Span{Start: s.token().End - 1, End: s.token().End}}, source.Insert(s.Tokens[end-1].End, `"`))
}

// changeQuotes turns 'text' into "text", and "c" into 'c'.
func changeQuotes(s site) []source.Edit {
	text, quote := s.token().Text, `"`
	if s.kind() == syntax.String {
		quote = "'"
	} else if s.kind() != syntax.Character {
		return nil
	}
	if body := text[1 : len(text)-1]; s.inCode(1) && (quote == `"` || len(strings.TrimPrefix(body, `\`)) == 1) {
		return edits(s.replace(s.i, s.i, quote+body+quote))
	}
	return nil
}

func dropQuote(opening bool) maker {
	return func(s site) []source.Edit {
		if s.kind() != syntax.String && s.kind() != syntax.Character || !s.inCode(1) {
			return nil
		}
		at := s.token().End - 1
		if opening {
			at = s.token().Start
		}
		return edits(source.Edit{Span: source.Span{Start: at, End: at + 1}})
	}
}

// escapeInnerQuotes makes one string of everything from the site's quote to the last quote of its line.
func escapeInnerQuotes(s site) []source.Edit {
	if s.kind() != syntax.String || !s.inCode(1) {
		return nil
	}
	start, end := s.token().Start+1, s.Tokens[s.Line(s.i).End-1].End
	if stop := strings.Index(s.Text[start:end], ");"); stop >= 0 {
		end = start + stop
	}
	end = start + strings.LastIndexByte(s.Text[start:end], '"')
	var list []source.Edit
	for at := start; at < end; at++ {
		switch {
		case s.Text[at] == '\\':
			at++
		case s.Text[at] != '"':
		case s.Text[at-1] == '/': // the wrong slash
			list = append(list, source.Edit{Span: source.Span{Start: at - 1, End: at}, Text: `\`})
		case s.Text[at+1] == '\\' && !strings.ContainsRune(`nt"`, rune(s.Text[at+2])): // the right one, on the wrong side
			list = append(list, source.Edit{Span: source.Span{Start: at, End: at + 2}, Text: `\"`})
			at++
		default:
			list = append(list, source.Insert(at, `\`))
		}
	}
	return list
}

// escape puts a backslash in front of a backslash or a quote that was meant as text.
func escape(s site) []source.Edit {
	switch kind := s.kind(); {
	case !s.inCode(1):
	case kind == syntax.Backslash || kind == syntax.Quote:
		return edits(source.Insert(s.token().Start, `\`))
	case kind == syntax.Character && s.token().Text == "''" && s.Kind(s.i+1) == syntax.Apostrophe:
		return edits(source.Insert(s.token().Start+1, `\`))
	}
	return nil
}

func fillCharacter(text string) maker {
	return func(s site) []source.Edit {
		if s.token().Text != "''" {
			return nil
		}
		return edits(source.Insert(s.token().Start+1, text))
	}
}

// joinStringLines brings the second line of a string up to the first.
func joinStringLines(s site) []source.Edit {
	next := s.Line(s.i).End
	if s.kind() != syntax.Quote || !s.inCode(1) || s.Kind(next) == syntax.EOF || s.loneQuote(next) == outline.None {
		return nil
	}
	start, end := s.Tokens[next-1].End, s.Tokens[next].Start
	if s.hasComment(next-1, next) {
		return nil
	}
	blank := " "
	if s.Kind(next) == syntax.Quote || strings.HasSuffix(s.Text[:start], `\n`) {
		blank = ""
	}
	return edits(source.Edit{Span: source.Span{Start: start, End: end}, Text: blank})
}

// startComment mends a comment that starts with / or \\ instead of //. It never takes in a statement.
func startComment(s site) []source.Edit {
	end, last := s.Line(s.i).End, s.i
	for last+1 < end && s.Gap(last+1) == "" && (s.Kind(last+1) == syntax.Backslash || s.Kind(last+1) == syntax.Slash) {
		last++
	}
	previous := s.Kind(s.i - 1)
	afterCode := s.token().StartsLine || previous == syntax.Semicolon || previous == syntax.LBrace || previous == syntax.RBrace ||
		previous == syntax.RParen && s.kind() == syntax.Backslash
	if s.kind() != syntax.Slash && s.kind() != syntax.Backslash || !afterCode || !s.inCode(1) || last+1 == end ||
		strings.ContainsAny(s.between(s.i, end-1), ";{}") {
		return nil
	}
	return edits(s.replace(s.i, last, "//"))
}

// closeComment ends a /* at the end of its first line.
func closeComment(s site) []source.Edit {
	if s.kind() != syntax.OpenComment {
		return nil
	}
	line := s.Text[s.token().Start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	end := s.token().Start + len(line)
	for _, slip := range []string{"/*", `*\`, "* /", "*", "/"} {
		if strings.HasSuffix(line[2:], slip) {
			return edits(source.Edit{Span: source.Span{Start: end - len(slip), End: end}, Text: "*/"})
		}
	}
	return edits(source.Insert(end, " */"))
}

// extendStringBackwards moves an opening quote to the start of its call, as in `printf(\n"%d", x)`.
func extendStringBackwards(s site) []source.Edit {
	open := s.Places[s.i].Bracket
	if s.kind() != syntax.String || !s.inCode(1) || s.Kind(open) != syntax.LParen || open == s.i-1 ||
		strings.ContainsAny(s.Text[s.Tokens[open].End:s.token().Start], "\",\r\n") {
		return nil
	}
	return edits(source.Insert(s.Tokens[open+1].Start, `"`), source.Edit{Span: source.Span{Start: s.token().Start, End: s.token().Start + 1}})
}

// escapeBackslashes doubles the backslashes of a path such as "C:\Users\new".
func escapeBackslashes(s site) (list []source.Edit) {
	if s.kind() != syntax.String || !s.inCode(1) {
		return nil
	}
	end := s.token().End
	if strings.HasSuffix(s.token().Text, `\n"`) {
		end -= len(`\n"`)
	}
	for at := s.token().Start; at < end-1; at++ {
		if s.Text[at] != '\\' {
			continue
		}
		if at++; s.Text[at] != '\\' && s.Text[at] != '"' {
			list = append(list, source.Insert(at, `\`))
		}
	}
	return list
}

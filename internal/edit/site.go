package edit

import (
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// site is where an edit is made: the token at index i, with the name that the edit was given.
// Its methods write text, and take care of the blanks around it.
type site struct {
	*outline.Outline
	i    int
	name string
}

func edits(list ...source.Edit) []source.Edit { return list }

func (s site) token() *syntax.Token { return &s.Tokens[s.i] }
func (s site) kind() syntax.Kind    { return s.Kind(s.i) }

// inCode says that tokens i to i+n-1 exist and can be changed: a directive has edits of its own.
func (s site) inCode(n int) bool {
	for i := s.i; i < s.i+n; i++ {
		if s.Kind(i) == syntax.EOF || s.Kind(i) == syntax.OpenComment || s.InDirective(i) {
			return false
		}
	}
	return true
}

// follows says that the previous token is code, so that text can be attached to it.
func (s site) follows() bool {
	return s.i > 0 && !s.InDirective(s.i-1) && s.Kind(s.i-1) != syntax.OpenComment
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// put replaces some bytes with text, adding a blank wherever two words would run together.
func (s site) put(start, end int, text string) source.Edit {
	wordBefore, wordAfter := start > 0 && isWordByte(s.Text[start-1]), end < len(s.Text) && isWordByte(s.Text[end])
	if wordBefore && (text == "" && wordAfter || text != "" && isWordByte(text[0])) {
		text = " " + text
	}
	if wordAfter && text != "" && isWordByte(text[len(text)-1]) {
		text += " "
	}
	return source.Edit{Span: source.Span{Start: start, End: end}, Text: text}
}

// replace puts text in place of tokens first to last.
func (s site) replace(first, last int, text string) source.Edit {
	return s.put(s.Tokens[first].Start, s.Tokens[last].End, text)
}

func (s site) before(i int, text string) source.Edit {
	return s.put(s.Tokens[i].Start, s.Tokens[i].Start, text)
}

func (s site) after(i int, text string) source.Edit {
	return s.put(s.Tokens[i].End, s.Tokens[i].End, text)
}

// between is the text of tokens first to last.
func (s site) between(first, last int) string {
	return s.Text[s.Tokens[first].Start:s.Tokens[last].End]
}

// hasComment says whether a comment stands among tokens first to last.
func (s site) hasComment(first, last int) bool {
	for i := first + 1; i <= last; i++ {
		if strings.Contains(s.Gap(i), "/") {
			return true
		}
	}
	return false
}

// remove takes out tokens first to last with the blanks that served them, and their line if they had it to themselves.
func (s site) remove(first, last int) source.Edit {
	start, end := s.Tokens[first].Start, s.Tokens[last].End
	left := len(strings.TrimRight(s.Text[:start], " \t"))
	right := len(s.Text) - len(strings.TrimLeft(s.Text[end:], " \t"))
	opensLine := left == 0 || s.Text[left-1] == '\n' || s.Text[left-1] == '\r'
	switch next := s.Kind(last + 1); {
	case opensLine && strings.HasPrefix(s.Text[right:], s.Style.Newline):
		start, end = left, right+len(s.Style.Newline)
	case opensLine || left < start && right > end || s.Kind(first-1) == syntax.LParen:
		end = right
	case s.Tokens[last+1].StartsLine || next == syntax.Semicolon || next == syntax.RParen || next == syntax.Comma:
		start = left
	case s.Kind(last).IsWord():
		end = right
	}
	return s.put(start, end, "")
}

// lineAfter adds a line below token i, which ends its own line.
func (s site) lineAfter(i int, text string) source.Edit {
	at := s.Tokens[i].End
	gap := s.Gap(i + 1)
	end := strings.IndexAny(gap, "\r\n")
	if end < 0 {
		end = len(gap)
	}
	if line := gap[:end]; strings.Count(line, "/*") == strings.Count(line, "*/") {
		at += end
	}
	return source.Insert(at, s.Style.Newline+text)
}

// statementBefore adds a statement in front of the one that starts at token i.
func (s site) statementBefore(i int, text string) source.Edit {
	if s.Tokens[i].StartsLine {
		return s.before(i, text+s.Style.Newline+s.Line(i).Margin)
	}
	return s.before(i, text+" ")
}

// openBrace puts a { after token i.
func (s site) openBrace(i int) source.Edit {
	if s.Style.BraceOnOwnLine && s.Tokens[i+1].StartsLine {
		return s.lineAfter(i, s.Line(i).Margin+"{")
	}
	return s.after(i, s.Style.Space+"{")
}

// closeBrace puts a } after token i, lined up with the line of token header.
func (s site) closeBrace(i, header int) source.Edit {
	if !s.Tokens[i+1].StartsLine {
		return s.after(i, s.Style.Space+"}")
	}
	return s.lineAfter(i, s.Line(header).Margin+"}")
}

package outline

import (
	"strings"

	"cmend/internal/syntax"
)

// Style is the author's habits, for new text to follow.
type Style struct {
	Newline string
	// Space is what goes around an operator, and CommaSpace after a comma: one blank or none.
	Space, CommaSpace string
	BraceOnOwnLine    bool
	Indented          bool
	DeclaresInFor     bool
}

func (o *Outline) style() Style {
	style := Style{Newline: "\n"}
	if at := strings.IndexAny(o.Text, "\r\n"); at >= 0 && o.Text[at] == '\r' {
		if style.Newline = "\r"; strings.HasPrefix(o.Text[at:], "\r\n") {
			style.Newline = "\r\n"
		}
	}
	vote := func(tally *int, yes bool) {
		if *tally--; yes {
			*tally += 2
		}
	}
	var operators, commas, braces int
	for i, token := range o.Tokens {
		switch {
		case token.Kind.IsAssignment() || syntax.Less <= token.Kind && token.Kind <= syntax.NotEqual:
			vote(&operators, o.Gap(i) != "")
		case token.Kind == syntax.Comma:
			vote(&commas, o.Gap(i+1) != "")
		case token.Kind == syntax.LBrace:
			vote(&braces, token.StartsLine)
		case token.Kind == syntax.KwFor && o.Kind(i+2).IsTypeWord():
			style.DeclaresInFor = true
		}
	}
	if operators > 0 {
		style.Space = " "
	}
	if commas > 0 || commas == 0 && operators > 0 {
		style.CommaSpace = " "
	}
	style.BraceOnOwnLine = braces > 0
	for _, line := range o.Lines {
		style.Indented = style.Indented || line.Indent > 0
	}
	return style
}

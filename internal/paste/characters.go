package paste

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

var plainForms = map[rune]string{
	'“': `"`, '”': `"`, '„': `"`, '‟': `"`, '″': `"`, '«': `"`, '»': `"`, '〝': `"`, '〞': `"`, '¨': `"`,
	'‘': "'", '’': "'", '‛': "'", '′': "'", '´': "'", 'ʼ': "'",
	'–': "-", '—': "-", '−': "-", '‐': "-", '‑': "-", '‒': "-", '―': "-", '﹣': "-",
	'×': "*", '∗': "*", '⋅': "*", '·': "*", '⁎': "*", '÷': "/", '⁄': "/", '∕': "/", '∖': `\`, 'ˆ': "^", '∼': "~", '˜': "~",
	'≤': "<=", '⩽': "<=", '≥': ">=", '⩾': ">=", '≠': "!=", '→': "->", '⟶': "->", '…': "...", '∣': "|", '¦': "|",
	'‹': "<", '›': ">", '⟨': "<", '⟩': ">", '〈': "<", '〉': ">", '《': "<", '》': ">",
	'\u037e': ";", '﹔': ";", '∶': ":", '‚': ",", '、': ",", '﹐': ",", '。': ".", '【': "[", '】': "]",
	'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl", '\u2028': "\n", '\u2029': "\n",
}

// plainForm returns what a character stands for in code.
func plainForm(r rune) string {
	switch {
	case '！' <= r && r <= '～':
		return string(r - '！' + '!')
	case unicode.Is(unicode.Zs, r):
		return " "
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return ""
	}
	if plain, ok := plainForms[r]; ok {
		return plain
	}
	return string(r)
}

// unit is one character of a text, or one HTML entity, with what it stands for in code.
type unit struct {
	source.Edit
	disguised, entity bool
}

// reader reads a text in units. Until the quotes are plain, the lexer cannot tell what is in a string.
type reader struct {
	text string
	// declared are the program's names: with a variable called amp, `&amp;` is C.
	declared map[string]bool
}

const longestEntity = len("&ZeroWidthSpace;")

func (r reader) unit(at int) unit {
	c, size := utf8.DecodeRuneInString(r.text[at:])
	u := unit{Edit: source.Edit{Span: source.Span{Start: at, End: at + size}, Text: r.text[at : at+size]}}
	switch {
	case c == '&':
		name, _, closed := strings.Cut(r.text[at+1:min(at+longestEntity, len(r.text))], ";")
		if !closed || r.declared[name] {
			break
		}
		// A name that is only the start of an entity leaves more than one character, and one for a letter is no sign.
		decoded := []rune(html.UnescapeString("&" + name + ";"))
		if plain := plainForm(decoded[0]); len(decoded) == 1 && (plain == "" || plain[0] < utf8.RuneSelf) {
			u.End, u.Text, u.disguised, u.entity = at+len(name)+2, plain, true, true
		}
	case c >= utf8.RuneSelf && size > 1:
		u.disguised, u.Text = plainForm(c) != u.Text, plainForm(c)
	}
	return u
}

// disguises returns the units, outside the text of strings and comments, that stand for something else.
func (r reader) disguises(entities bool) (edits []source.Edit) {
	note := func(u unit) {
		if u.disguised && u.entity == entities {
			edits = append(edits, u.Edit)
		}
	}
	for at := afterMark(r.text); at < len(r.text); {
		u := r.unit(at)
		rest := r.text[u.End:]
		if u.disguised && u.Text == "-" && isDecrement(r.text[:at], rest) {
			u.Text = "--"
		}
		note(u)
		switch at = u.End; {
		case u.Text == `"` || u.Text == "'":
			closing := r.closingQuote(u)
			note(closing)
			at = closing.End
		case u.Text == "/" && strings.HasPrefix(rest, "/"):
			at += len(firstLine(rest))
		case u.Text == "/" && strings.HasPrefix(rest, "*"):
			_, after, _ := strings.Cut(rest[1:], "*/")
			at = len(r.text) - len(after)
		}
	}
	return edits
}

// isDecrement recognises the one dash that a word processor makes of the two in `i--;`.
func isDecrement(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	return (previous == ']' || previous == '_' || unicode.In(previous, unicode.Letter, unicode.Digit)) && strings.ContainsRune(";),]", next)
}

// closingQuote finds the end of a literal. A plain quote is closed by a look-alike only if the line has no
// plain one. With no quote at all, the unit is empty and at the line's end.
func (r reader) closingQuote(open unit) unit {
	var lookAlike unit
	at := open.End
	for escaped := false; at < len(r.text) && r.text[at] != '\n' && r.text[at] != '\r'; {
		u := r.unit(at)
		if u.Text == open.Text && !escaped {
			if !u.disguised || open.disguised && endsLiteral(r.text[u.End:]) {
				return u
			}
			lookAlike = u
		}
		at, escaped = u.End, u.Text == `\` && !escaped
	}
	if lookAlike.disguised {
		return lookAlike
	}
	return unit{Edit: source.Insert(at, "")}
}

// endsLiteral tells the quote at a literal's end from one that is part of its text, by what follows it.
func endsLiteral(after string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " \t\u00a0"))
	return strings.ContainsAny(plainForm(next), ",;:)]}=!<>&|+-?\r\n")
}

func lookAlikes(text string) []source.Edit {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return nil
	}
	return reader{text: text}.disguises(false)
}

func entities(text string) []source.Edit {
	r := reader{text: text}
	if r.disguises(true) == nil {
		return nil
	}
	r.declared = map[string]bool{}
	tokens := syntax.Lex(text)
	for i, token := range tokens[1:] {
		if token.Kind == syntax.Name && text[tokens[i].End-1] != '&' {
			r.declared[token.Text] = true
		}
	}
	return r.disguises(true)
}

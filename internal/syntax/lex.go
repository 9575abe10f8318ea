package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cmend/internal/source"
)

const byteOrderMark = "\ufeff"

var (
	spellings = strings.Fields(spelled)
	kinds     = kindsBySpelling()
	// These two spare most tokens a look in kinds. shapes has a bit for the length of each spelling with that first byte.
	shapes, oneByteKinds = indexKinds()
)

func indexKinds() (shapes [256]uint16, oneByte [256]Kind) {
	for text, kind := range kinds {
		if shapes[text[0]] |= 1 << len(text); len(text) == 1 {
			oneByte[text[0]] = kind
		}
	}
	return shapes, oneByte
}

// spelledKind is the kind of a keyword of C99 or of a punctuator.
func spelledKind(text string) (Kind, bool) {
	switch {
	case shapes[text[0]]>>len(text)&1 == 0:
		return EOF, false
	case len(text) == 1:
		return oneByteKinds[text[0]], true
	}
	kind, ok := kinds[text]
	return kind, ok
}

func kindsBySpelling() map[string]Kind {
	table := map[string]Kind{
		"<:": LBracket, ":>": RBracket, "<%": LBrace, "%>": RBrace, "%:": Hash, "%:%:": HashHash,
		"__inline": KwInline, "__inline__": KwInline, "__restrict": KwRestrict, "__restrict__": KwRestrict,
		"__const": KwConst, "__volatile__": KwVolatile, "__signed__": KwSigned, "__typeof": KwTypeof,
		"__asm": KwAsm, "__alignof__": KwAlignof, "__attribute": KwAttribute, "__thread": KwThreadLocal,
	}
	for i, text := range spellings {
		table[text] = firstSpelled + Kind(i)
	}
	return table
}

// Lex splits any text into the tokens of C99, the last of which is EOF.
func Lex(text string) []Token { return lex(text, lexis{}) }

func lex(text string, rules lexis) []Token {
	logical, offsets := splice(text, !rules.gnu)
	l := lexer{lexis: rules, text: logical, tokens: make([]Token, 0, likelyTokens(text))}
	l.run()
	if offsets != nil {
		for i := range l.tokens {
			l.tokens[i].Span = source.Span{Start: offsets[l.tokens[i].Start], End: offsets[l.tokens[i].End]}
		}
	}
	return l.tokens
}

// likelyTokens guesses a little over the number of tokens in a text. Clearing unused room is a good part of what Lex costs.
func likelyTokens(text string) int {
	return (len(text)-strings.Count(text, " "))*5/8 + 4
}

type lexer struct {
	lexis
	text   string
	tokens []Token
	// unclosed holds, for " and ', the end of the line on which it has no partner,
	// so that a line full of them is not searched again for each.
	unclosed [2]int
}

func (l *lexer) run() {
	at := len(l.text) - len(strings.TrimPrefix(l.text, byteOrderMark))
	for {
		start, newline := skipBlanks(l.text, at)
		kind, end := l.scan(start)
		l.tokens = append(l.tokens, Token{
			Span:       source.Span{Start: start, End: end},
			Text:       l.text[start:end],
			Index:      int32(len(l.tokens)),
			Kind:       kind,
			StartsLine: newline || len(l.tokens) == 0 || kind == EOF,
		})
		if kind == EOF {
			return
		}
		at = end
	}
}

// skipBlanks passes blanks and closed comments, and says whether a line ended outside a comment.
func skipBlanks(text string, at int) (next int, newline bool) {
	for at < len(text) {
		switch c := text[at]; {
		case c == '\n' || c == '\r':
			newline = true
			at++
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			at++
		case c == '/' && strings.HasPrefix(text[at:], "//"):
			at = lineEnd(text, at)
		case c == '/' && strings.HasPrefix(text[at:], "/*"):
			length := strings.Index(text[at+2:], "*/")
			if length < 0 {
				return at, newline
			}
			at += length + 4
		default:
			return at, newline
		}
	}
	return at, newline
}

func lineEnd(text string, at int) int {
	for at < len(text) && text[at] != '\n' && text[at] != '\r' {
		at++
	}
	return at
}

// scan returns the kind and the end of the token that starts at a byte.
func (l *lexer) scan(at int) (Kind, int) {
	rest := l.text[at:]
	switch {
	case rest == "":
		return EOF, at
	case isDigit(rest[0]) || rest[0] == '.' && len(rest) > 1 && isDigit(rest[1]):
		length := numberLength(rest)
		return numberKind(rest[:length]), at + length
	case LParen <= oneByteKinds[rest[0]] && oneByteKinds[rest[0]] <= Comma: // nothing longer starts with these
		return oneByteKinds[rest[0]], at + 1
	case rest[0] == '"' || rest[0] == '\'':
		return l.quoted(at)
	case isPlainNameByte(rest[0]) || nameCharacter(rest) > 0:
		return l.word(at)
	case strings.HasPrefix(rest, "/*"):
		return OpenComment, len(l.text)
	case rest[0] == '<' && l.afterInclude():
		if length := strings.IndexByte(l.text[at:lineEnd(l.text, at)], '>'); length >= 0 {
			return HeaderName, at + length + 1
		}
	case rest[0] == '\\':
		return Backslash, at + 1
	}
	kind, length := punctuator(rest)
	return kind, at + length
}

func (l *lexer) word(start int) (Kind, int) {
	end := start
	for end < len(l.text) && isPlainNameByte(l.text[end]) {
		end++
	}
	for step := 1; step > 0; end += step {
		step = nameCharacter(l.text[end:])
	}
	word := l.text[start:end]
	if end < len(l.text) && (l.text[end] == '"' || l.text[end] == '\'') && l.isPrefix(word, l.text[end]) {
		if kind, literalEnd := l.quoted(end); kind.IsLiteral() {
			return kind, literalEnd
		}
	}
	kind, ok := spelledKind(word)
	if !ok {
		kind = Name
	}
	return l.wordKind(word, kind), end
}

func (l *lexer) quoted(start int) (Kind, int) {
	quote, closed, lone := l.text[start], String, Quote
	if quote == '\'' {
		closed, lone = Character, Apostrophe
	}
	if start < l.unclosed[lone-Quote] {
		return lone, start + 1
	}
	at := start + 1
	for ; at < len(l.text) && l.text[at] != '\n' && l.text[at] != '\r'; at++ {
		switch l.text[at] {
		case quote:
			return closed, at + 1
		case '\\':
			at++
		}
	}
	l.unclosed[lone-Quote] = at
	return lone, start + 1
}

func (l *lexer) afterInclude() bool {
	n := len(l.tokens)
	return n >= 2 && l.tokens[n-1].Text == "include" && l.tokens[n-2].Kind == Hash && l.tokens[n-2].StartsLine
}

func punctuator(text string) (Kind, int) {
	length := 1
	for length < min(4, len(text)) && continuesPunctuator(text[length]) {
		length++
	}
	for ; length > 0; length-- {
		if kind, ok := spelledKind(text[:length]); ok {
			return kind, length
		}
	}
	_, length = utf8.DecodeRuneInString(text)
	return Stray, length
}

func continuesPunctuator(c byte) bool {
	switch c {
	case '=', '<', '>', '+', '-', '&', '|', '.', '#', '%', ':':
		return true
	}
	return false
}

// nameCharacter is the length of the letter, digit or universal character name that starts text, or 0.
func nameCharacter(text string) int {
	if text == "" {
		return 0
	}
	switch c := text[0]; {
	case isPlainNameByte(c):
		return 1
	case c == '\\':
		return universalNameLength(text)
	case c >= utf8.RuneSelf:
		// C99 allows the letters of living scripts, and not their full-width or mathematical forms.
		if r, length := utf8.DecodeRuneInString(text); r < 0xf900 && unicode.In(r, unicode.L, unicode.M) {
			return length
		}
	}
	return 0
}

func isPlainNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

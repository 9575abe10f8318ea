package syntax

import (
	"slices"
	"strconv"
	"strings"

	"cmend/internal/syntax/library"
)

type macro struct {
	body         []Token
	parameters   map[string]int // each with its place
	functionLike bool
	variadic     bool
	expanding    bool
	symbol       *Symbol
}

// macro returns the macro of that name, the program's or an included header's, or nil.
func (pp *preprocessor) macro(name string) *macro {
	if m, ok := pp.macros[name]; ok {
		return m
	}
	definition, ok := pp.builtinMacro(name)
	if !ok {
		entry, found := visibleEntry(name, pp.headers, pp.extended, true)
		if !found {
			return nil
		}
		definition = entry.Text
	}
	tokens := Lex(name + definition)
	m := parseMacro(tokens[:len(tokens)-1])
	if m != nil {
		m.symbol = &Symbol{Name: name, Class: MacroName, Type: basic(Invalid), Token: -1}
	}
	pp.macros[name] = m
	return m
}

func (pp *preprocessor) define(line []Token) {
	name := &line[0]
	m := parseMacro(line)
	if m == nil {
		pp.report(BadDirective, name, "#define")
		return
	}
	m.symbol = &Symbol{Name: name.Text, Class: MacroName, Type: basic(Invalid), Token: int(name.Index), End: len(pp.program.Tokens)}
	if len(m.body) == 1 && (m.body[0].Kind == Integer || m.body[0].Kind == Floating) {
		m.symbol.Type = numberOperand(&m.body[0]).typ
	}
	pp.extended = pp.extended || len(pp.includes) == 0 && widensLibrary(name.Text)
	pp.macros[name.Text] = m
	pp.program.Symbols = append(pp.program.Symbols, m.symbol)
	pp.program.note(name, Declares, m.symbol)
}

// parseMacro reads `NAME body` or `NAME(parameters) body`. It returns nil if that is malformed.
func parseMacro(line []Token) *macro {
	m := &macro{body: line[1:]}
	if len(line) > 1 && line[1].Kind == LParen && line[1].Start == line[0].End {
		end := slices.IndexFunc(line, func(t Token) bool { return t.Kind == RParen })
		if end < 0 || !m.readParameters(line[2:end]) {
			return nil
		}
		m.functionLike, m.body = true, line[end+1:]
	}
	for i, token := range m.body {
		last := i == len(m.body)-1
		if token.Kind == HashHash && (i == 0 || last) ||
			token.Kind == Hash && m.functionLike && (last || m.parameter(&m.body[i+1]) < 0) {
			return nil
		}
	}
	return m
}

func (m *macro) readParameters(list []Token) bool {
	if n := len(list); n > 0 && list[n-1].Kind == Ellipsis {
		m.variadic, list = true, list[:n-1]
		if n == 1 || list[n-2].Kind == Comma { // otherwise it is gcc's `name...`
			list = append(slices.Clip(list), Token{Kind: Name, Text: "__VA_ARGS__"})
		}
	}
	m.parameters = map[string]int{}
	for i, token := range list {
		switch {
		case i%2 == 1 && token.Kind == Comma:
		case i%2 == 0 && token.Kind.IsWord() && m.parameter(&token) < 0:
			m.parameters[token.Text] = len(m.parameters)
		default:
			return false
		}
	}
	return len(list) == 0 || len(list)%2 == 1
}

// parameter is the place of the parameter that a token names, or -1.
func (m *macro) parameter(token *Token) int {
	if k, ok := m.parameters[token.Text]; ok {
		return k
	}
	return -1
}

// input is the tokens still to be expanded: what came out of macros, as a stack, and then the rest.
type input struct {
	stack []Token
	open  []*macro // one for each endOfMacro on the stack
	rest  []Token
}

// peek returns the next token, or nil. It first closes the macros whose tokens have all been read.
func (pp *preprocessor) peek(in *input) *Token {
	for n := len(in.stack); n > 0; n-- {
		if in.stack[n-1].Kind != endOfMacro {
			return &in.stack[n-1]
		}
		in.open[len(in.open)-1].expanding = false
		in.stack, in.open = in.stack[:n-1], in.open[:len(in.open)-1]
		pp.leave()
	}
	if len(in.rest) == 0 {
		return nil
	}
	return &in.rest[0]
}

// take removes the token that peek returned.
func (in *input) take() (token Token) {
	if n := len(in.stack); n > 0 {
		token, in.stack = in.stack[n-1], in.stack[:n-1]
	} else {
		token, in.rest = in.rest[0], in.rest[1:]
	}
	return token
}

// expand appends tokens to out with their macros replaced.
func (pp *preprocessor) expand(out, tokens []Token) []Token {
	in := input{rest: tokens}
	for pp.peek(&in) != nil && pp.budget >= 0 {
		if len(in.stack) == 0 { // copy in one go what has no macro in it
			plain := 0
			for plain < len(in.rest) && (!in.rest[plain].Kind.IsWord() || pp.macro(in.rest[plain].Text) == nil) {
				plain++
			}
			if out, in.rest = append(out, in.rest[:plain]...), in.rest[plain:]; len(in.rest) == 0 {
				break
			}
		}
		token := in.take()
		var m *macro
		if token.Kind.IsWord() && !token.frozen {
			m = pp.macro(token.Text)
		}
		if m != nil && m.expanding {
			token.frozen, m = true, nil
		}
		if m == nil || !pp.replace(&in, m, token) {
			out = append(out, token)
		}
	}
	return out
}

// replace puts the macro's expansion in front of the input, and says whether name was a use of it.
func (pp *preprocessor) replace(in *input, m *macro, name Token) bool {
	var arguments [][]Token
	if m.functionLike {
		if next := pp.peek(in); next == nil || next.Kind != LParen {
			return false
		}
		var ok bool
		if arguments, ok = pp.arguments(in, m); !ok {
			pp.report(MacroArguments, &name, name.Text)
			return false
		}
	}
	pp.program.note(&name, Refers, m.symbol)
	pp.refresh(m, &name)
	m.symbol.Uses++
	if !pp.enter(&name, weight(m.body)+1) {
		return true
	}
	body := pp.substitute(m, arguments, &name)
	slices.Reverse(body)
	m.expanding = true
	in.open = append(in.open, m)
	in.stack = append(append(in.stack, Token{Kind: endOfMacro}), body...)
	return true
}

// arguments reads `( argument , ... )`.
func (pp *preprocessor) arguments(in *input, m *macro) (arguments [][]Token, ok bool) {
	in.take()
	for {
		takesCommas := m.variadic && len(arguments)+1 >= len(m.parameters)
		arguments = append(arguments, pp.argument(in, takesCommas))
		if pp.peek(in) == nil {
			return nil, false
		}
		if in.take().Kind == RParen {
			break
		}
	}
	n := len(arguments)
	if m.variadic && n == len(m.parameters)-1 {
		return append(arguments, nil), true
	}
	return arguments, n == len(m.parameters) || len(m.parameters) == 0 && n == 1 && len(arguments[0]) == 0
}

// argument reads up to the comma or the ) that ends one. It copies tokens only if some came out of a macro.
func (pp *preprocessor) argument(in *input, takesCommas bool) []Token {
	var stacked []Token
	rest := in.rest
	for depth := 0; ; {
		token := pp.peek(in)
		if token == nil || depth == 0 && (token.Kind == RParen || token.Kind == Comma && !takesCommas) {
			break
		}
		depth += int(truth(token.Kind == LParen) - truth(token.Kind == RParen))
		if len(in.stack) > 0 {
			stacked = append(stacked, *token)
		}
		in.take()
	}
	if rest = rest[:len(rest)-len(in.rest)]; stacked == nil {
		return rest
	}
	return append(stacked, rest...)
}

// substitute returns the macro's body with its arguments in place, and # and ## applied.
func (pp *preprocessor) substitute(m *macro, arguments [][]Token, name *Token) []Token {
	var out []Token
	leftEmpty := false // whether the operand before a ## had no tokens
	for i := 0; i < len(m.body); i++ {
		pasted := m.body[i].Kind == HashHash && i+1 < len(m.body)
		if pasted {
			i++
		}
		token := m.body[i]
		token.Index, token.expanded, token.StartsLine = name.Index, true, false
		piece := []Token{token}
		if k := m.parameter(&token); k >= 0 {
			piece = arguments[k]
			if !pp.enter(name, weight(piece)) {
				return nil
			}
			if !pasted && (i+1 == len(m.body) || m.body[i+1].Kind != HashHash) {
				piece = pp.expand(nil, piece)
				pp.budget -= min(pp.budget, weight(piece))
			}
			pp.leave()
		} else if token.Kind == Hash && m.functionLike {
			i++
			piece[0].Kind, piece[0].Text = String, pp.stringize(arguments[m.parameter(&m.body[i])])
		}
		if pasted && !leftEmpty {
			out = pp.paste(out, piece, name)
		} else {
			out, leftEmpty = append(out, piece...), len(piece) == 0
		}
	}
	return out
}

func (pp *preprocessor) stringize(tokens []Token) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && tokens[i-1].End != token.Start {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	if pp.budget -= min(pp.budget, text.Len()); pp.budget <= 0 {
		return `""`
	}
	return strconv.Quote(text.String())
}

// paste joins the last token of left to the first of right.
func (pp *preprocessor) paste(left, right []Token, name *Token) []Token {
	if len(left) == 0 {
		return append(left, right...)
	}
	last := &left[len(left)-1]
	switch {
	case last.Kind == Comma && len(right) == 0: // gcc's `, ## __VA_ARGS__`
		return left[:len(left)-1]
	case last.Kind == Comma || len(right) == 0:
		return append(left, right...)
	case !pp.enter(name, len(last.Text)+len(right[0].Text)):
		return left
	}
	pp.leave()
	joined := lex(last.Text+right[0].Text, pp.lexis)
	if len(joined) != 2 {
		pp.report(MacroArguments, name, name.Text)
		return append(left, right...)
	}
	last.Kind, last.Text, last.expanded, last.frozen = joined[0].Kind, joined[0].Text, true, false
	return append(left, right[1:]...)
}

func isMacro(entry library.Entry) bool { return entry.Kind == library.Macro }

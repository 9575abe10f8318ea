package syntax

import (
	"slices"
	"strconv"
	"strings"

	"cmend/internal/syntax/library"
)

// conditional is one open #if.
type conditional struct {
	hash                   *Token
	active, taken, sawElse bool
}

// conditional handles line if it is one of #if, #ifdef, #ifndef, #elif, #else and #endif.
func (pp *preprocessor) conditional(open []conditional, line []Token, active bool) (_ []conditional, handled bool) {
	if len(line) < 2 {
		return open, true
	}
	switch word := line[1].Text; word {
	case "if", "ifdef", "ifndef":
		holds := active && pp.holds(line)
		return append(open, conditional{hash: &line[0], active: holds, taken: holds || !active}), true
	case "elif", "else", "endif":
		if len(open) == 0 || open[len(open)-1].sawElse && word != "endif" {
			pp.report(UnmatchedIf, &line[0], "#"+word)
			return open, true
		}
		if word == "endif" {
			return open[:len(open)-1], true
		}
		top := &open[len(open)-1]
		top.sawElse = word == "else"
		top.active = !top.taken && (top.sawElse || pp.holds(line))
		top.taken = top.taken || top.active
		return open, true
	}
	return open, false
}

// holds evaluates the condition of an #if, #elif, #ifdef or #ifndef.
func (pp *preprocessor) holds(line []Token) bool {
	word, rest := line[1].Text, line[2:]
	if word == "ifdef" || word == "ifndef" {
		if len(rest) == 0 || !rest[0].Kind.IsWord() {
			pp.report(BadDirective, &line[1], "#"+word)
			return false
		}
		return (pp.macro(rest[0].Text) != nil) == (word == "ifdef")
	}
	tokens := pp.expand(nil, pp.replaceDefined(rest))
	for i := range tokens {
		if tokens[i].Kind.IsWord() {
			tokens[i].Kind, tokens[i].Text = Integer, "0"
		}
		if tokens[i].Kind == Integer && !strings.ContainsAny(tokens[i].Text, "lL") { // every number here is a long
			tokens[i].Text += "l"
		}
	}
	p := fragmentParser(tokens)
	value := p.expression()
	if !value.known || p.kind() != EOF || len(p.program.Errors) > 0 {
		pp.report(BadDirective, &line[1], "#"+word)
	}
	return value.value != 0
}

// replaceDefined puts 1 or 0 for each `defined NAME`, `defined ( NAME )` and `__has_include ( HEADER )`.
func (pp *preprocessor) replaceDefined(tokens []Token) []Token {
	var out []Token
	for i := 0; i < len(tokens); i++ {
		token := tokens[i]
		if token.Text == "defined" && i+1 < len(tokens) {
			i++
			name := tokens[i].Text
			if tokens[i].Kind == LParen && i+2 < len(tokens) && tokens[i+2].Kind == RParen {
				name = tokens[i+1].Text
				i += 2
			}
			token.Kind, token.Text = Integer, strconv.FormatInt(truth(pp.macro(name) != nil), 10)
		} else if token.Text == "__has_include" {
			length := slices.IndexFunc(tokens[i:], func(t Token) bool { return t.Kind == RParen })
			if length < 2 {
				return nil
			}
			token.Kind, token.Text = Integer, strconv.FormatInt(truth(pp.hasInclude(tokens[i+2:i+length])), 10)
			i += length
		}
		out = append(out, token)
	}
	return out
}

// hasInclude says whether the header that some tokens name could be included.
func (pp *preprocessor) hasInclude(tokens []Token) bool {
	name, ok := headerName(tokens)
	_, isCourses := pp.program.Dialect.Headers[name]
	_, isLibrarys := library.Header(name)
	return ok && (isCourses || isLibrarys)
}

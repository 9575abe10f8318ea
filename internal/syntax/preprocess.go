package syntax

import (
	"path"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// unit is a program after preprocessing.
type unit struct {
	tokens []Token
	// includes holds, for each library header, where it came in and all the headers up to then.
	includes []inclusion
}

type inclusion struct {
	position int // in unit.tokens
	headers  library.HeaderSet
}

type preprocessor struct {
	unit
	program *Program
	macros  map[string]*macro // a nil entry hides the library's macro
	headers library.HeaderSet
	once    map[string]bool // the course's headers that said #pragma once
	budget  int             // tokens that may still come out of macros and headers
	depth   int
}

// conditional is one open #if.
type conditional struct {
	hash                   *Token
	active, taken, sawElse bool
}

func preprocess(program *Program) unit {
	pp := preprocessor{program: program, macros: map[string]*macro{}, once: map[string]bool{}, budget: MaxExpansion}
	pp.tokens = make([]Token, 0, len(program.Tokens)+16)
	last := len(program.Tokens) - 1
	pp.file(program.Tokens[:last], "")
	pp.tokens = append(pp.tokens, program.Tokens[last])
	return pp.unit
}

func (pp *preprocessor) report(kind source.Kind, at *Token, name string) {
	pp.program.addError(pp.program.problem(kind, at, name))
}

// enter counts one level of nesting and some tokens against the limits. If it agrees, leave must follow.
func (pp *preprocessor) enter(at *Token, tokens int) bool {
	if pp.budget < 0 {
		return false
	}
	if pp.budget -= tokens; pp.budget < 0 || pp.depth >= MaxNesting {
		pp.budget = -1
		pp.report(PastLimit, at, "")
		return false
	}
	pp.depth++
	return true
}

func (pp *preprocessor) leave() { pp.depth-- }

func isDirective(token *Token) bool { return token.Kind == Hash && token.StartsLine }

// lineLength counts the tokens on the first token's line.
func lineLength(tokens []Token) int {
	n := 1
	for n < len(tokens) && !tokens[n].StartsLine {
		n++
	}
	return n
}

// file preprocesses the program, or the course's header of the given name.
func (pp *preprocessor) file(tokens []Token, name string) {
	var open []conditional
	for len(tokens) > 0 {
		active := len(open) == 0 || open[len(open)-1].active
		n := 1
		if isDirective(&tokens[0]) {
			n = lineLength(tokens)
			for i := range n {
				pp.program.Facts[tokens[i].Index].Context = InDirective
			}
			var handled bool
			if open, handled = pp.conditional(open, tokens[:n], active); !handled && active {
				pp.directive(tokens[:n], name)
			}
		} else {
			for n < len(tokens) && !isDirective(&tokens[n]) {
				n++
			}
			if active {
				pp.tokens = pp.expand(pp.tokens, tokens[:n])
			}
		}
		if last := &tokens[n-1]; last.Kind == OpenComment {
			pp.report(UnclosedComment, last, "/*")
		}
		tokens = tokens[n:]
	}
	if len(open) > 0 {
		pp.report(UnmatchedIf, open[0].hash, "#if")
	}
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
	}
	p := fragmentParser(tokens)
	value := p.expression()
	if !value.known || p.kind() != EOF || len(p.program.Errors) > 0 {
		pp.report(BadDirective, &line[1], "#"+word)
	}
	return value.value != 0
}

// replaceDefined puts 1 or 0 for each `defined NAME` and `defined ( NAME )`.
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
			token.Kind, token.Text = Integer, "0"
			if pp.macro(name) != nil {
				token.Text = "1"
			}
		}
		out = append(out, token)
	}
	return out
}

func (pp *preprocessor) directive(line []Token, file string) {
	word, rest := &line[1], line[2:]
	switch word.Text {
	case "include", "include_next", "import":
		pp.include(word, rest, file)
	case "define", "undef":
		switch {
		case len(rest) == 0 || !rest[0].Kind.IsWord() || rest[0].Text == "defined":
			pp.report(BadDirective, word, "#"+word.Text)
		case word.Text == "undef":
			pp.macros[rest[0].Text] = nil
		default:
			pp.define(rest)
		}
	case "pragma":
		if len(rest) > 0 && rest[0].Text == "once" {
			pp.once[file] = true
		}
	case "error":
		pp.report(ErrorDirective, word, "#error")
	case "line", "warning", "ident":
	default:
		if word.Kind != Integer { // # 12 "file" marks a line
			pp.report(BadDirective, word, "#"+word.Text)
		}
	}
}

func (pp *preprocessor) include(word *Token, rest []Token, file string) {
	at := word
	if len(rest) > 0 {
		at = &rest[0]
	}
	name, ok := headerName(rest)
	if !ok {
		if name, ok = headerName(pp.expand(nil, rest)); !ok {
			pp.report(BadInclude, at, "")
			return
		}
	}
	for _, key := range [...]string{path.Join(path.Dir(file), name), name} {
		if text, ok := pp.program.Dialect.Headers[key]; ok {
			pp.courseHeader(at, key, text)
			return
		}
	}
	header, ok := library.Header(name)
	if !ok {
		pp.report(MissingHeader, at, name)
		return
	}
	pp.headers = pp.headers.Union(header)
	pp.includes = append(pp.includes, inclusion{len(pp.tokens), pp.headers})
}

func (pp *preprocessor) courseHeader(at *Token, name, text string) {
	if pp.once[name] || pp.budget < 0 {
		return
	}
	tokens := Lex(text)
	if !pp.enter(at, len(tokens)) {
		return
	}
	defer pp.leave()
	for i := range tokens {
		tokens[i].Index, tokens[i].expanded = at.Index, true
	}
	pp.file(tokens[:len(tokens)-1], name)
}

// headerName reads what follows #include.
func headerName(tokens []Token) (name string, ok bool) {
	if len(tokens) == 0 {
		return "", false
	}
	if first := tokens[0]; first.Kind == HeaderName || first.Kind == String && first.Text[0] == '"' {
		return first.Text[1 : len(first.Text)-1], len(first.Text) > 2
	}
	var spelling strings.Builder // out of a macro, <stdio.h> is five tokens
	for _, token := range tokens[1:] {
		if token.Kind == Greater {
			return spelling.String(), tokens[0].Kind == Less
		}
		spelling.WriteString(token.Text)
	}
	return "", false
}

// Includes lists the names in a text's #include lines.
func Includes(text string) []string {
	var names []string
	for tokens := Lex(text); len(tokens) > 0; {
		line := tokens[:lineLength(tokens)]
		if len(line) > 2 && isDirective(&line[0]) && line[1].Text == "include" {
			if name, ok := headerName(line[2:]); ok {
				names = append(names, name)
			}
		}
		tokens = tokens[len(line):]
	}
	return names
}

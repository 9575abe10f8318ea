package syntax

import (
	"path"
	"slices"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// unit is a program after preprocessing.
type unit struct {
	tokens []Token
	// includes holds, for each library header, where it came in and all the headers up to then.
	includes []inclusion
	extended bool // the headers declare their POSIX and BSD names too
	// unknownHeader says that a real header is included whose names the library's table lacks, so that any name may be one.
	unknownHeader bool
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
	lexis   lexis
	lines   *source.Lines // made for the first __LINE__
}

// preprocess writes the unit's tokens over those in room.
func preprocess(program *Program, room []Token) unit {
	pp := preprocessor{program: program, macros: map[string]*macro{}, once: map[string]bool{}, budget: MaxExpansion}
	pp.lexis, pp.extended = lexisOf(program.Dialect), program.Dialect.GNU()
	pp.tokens = slices.Grow(room[:0], len(program.Tokens)+16)
	last := len(program.Tokens) - 1
	pp.file(program.Tokens[:last], "")
	pp.checkComments(program.Tokens[last:])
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

// bytesPerToken is how much text counts as one more token against MaxExpansion, since long tokens take long to read.
const bytesPerToken = 16

func weight(tokens []Token) int {
	total := len(tokens)
	for i := range tokens {
		total += len(tokens[i].Text) / bytesPerToken
	}
	return total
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
			if active {
				pp.checkComments(tokens[:1])
			}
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
				pp.checkComments(tokens[:n])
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
	case "line":
		if number := pp.expand(nil, rest); len(number) == 0 || number[0].Kind != Integer {
			pp.report(BadDirective, word, "#line")
		}
	case "warning", "ident":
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
	pp.headers, pp.unknownHeader = pp.headers.Union(header), pp.unknownHeader || header == library.HeaderSet{}
	pp.includes = append(pp.includes, inclusion{len(pp.tokens), pp.headers})
}

func (pp *preprocessor) courseHeader(at *Token, name, text string) {
	if pp.once[name] || pp.budget < 0 {
		return
	}
	tokens := lex(text, pp.lexis)
	if !pp.enter(at, len(tokens)+len(text)/bytesPerToken) {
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

package ir

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// scanner reads the tokens of one line. Its methods panic with a syntaxError.
type scanner struct {
	*parser
	token, rest string
}

type syntaxError string

func (e syntaxError) Error() string { return string(e) }

func (s *scanner) fail(want string) {
	panic(syntaxError(fmt.Sprintf("clang's IR has %.40q in place of %s", s.token, want)))
}

// try runs read on a line.
func (p *parser) try(line string, read func(*scanner)) (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case syntaxError:
			err = problem
		default:
			panic(problem)
		}
	}()
	read(p.scan(line))
	return nil
}

func (p *parser) scan(line string) *scanner {
	s := &scanner{parser: p, rest: line}
	s.next()
	return s
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '.' || c == '_' || c == '-' || c == '+' || c == '$'
}

// next returns the token and moves on. At the end of the line the token is empty.
func (s *scanner) next() string {
	token, text := s.token, s.rest
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	n := min(len(text), 1)
	if n > 0 && (inWord(text[0]) || text[0] == '%' || text[0] == '@' || text[0] == '!') {
		for n < len(text) && inWord(text[n]) {
			n++
		}
	}
	if quote := strings.IndexByte(text[:min(len(text), n+1, 2)], '"'); quote == 0 || quote == 1 && strings.IndexByte("%@c", text[0]) >= 0 {
		n = quote + 2 + strings.IndexByte(text[quote+1:], '"')
	}
	s.token, s.rest = text[:n], text[n:]
	return token
}

func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.fail(token)
	}
}

// list reads items with commas between them, and the token that ends them.
func (s *scanner) list(end string, item func()) {
	for !s.accept(end) {
		item()
		s.accept(",")
	}
}

// name reads %name or @name.
func (s *scanner) name() string {
	if len(s.token) < 2 {
		s.fail("a name")
	}
	return unquote(s.next()[1:])
}

// unquote decodes "text", in which \XX is a byte and \\ a backslash. Text without quotes stays as it is.
func unquote(text string) string {
	if !strings.HasPrefix(text, `"`) {
		return text
	}
	var out []byte
	for text = strings.Trim(text, `"`); text != ""; text = text[1:] {
		switch {
		case strings.HasPrefix(text, `\\`):
			out, text = append(out, '\\'), text[1:]
		case text[0] == '\\' && len(text) > 2:
			out, _ = hex.AppendDecode(out, []byte(text[1:3]))
			text = text[2:]
		default:
			out = append(out, text[0])
		}
	}
	return string(out)
}

// skipAttribute skips a word such as nsw, align 8 or range(i32 0, 5).
func (s *scanner) skipAttribute() {
	if s.token == "" || !inWord(s.token[0]) {
		s.fail("a type or a value")
	}
	if s.next() == "align" {
		s.next()
	} else if s.accept("(") {
		for s.token != "" && s.next() != ")" {
			continue
		}
	}
}

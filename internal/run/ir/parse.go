package ir

import (
	"strconv"
	"strings"
)

type parser struct {
	structTexts map[string]string
	structs     map[string]*Type
	// metadata holds the text after "!N = ", by "!N".
	metadata map[string]string
	mainFile string
}

// Parse reads a module. Only code from the file at mainFile gets places.
func Parse(text, mainFile string) (*Module, error) {
	p := &parser{map[string]string{}, map[string]*Type{}, map[string]string{}, mainFile}
	var code []string
	// The cases of a switch are the only part of an instruction that has lines of its own.
	for line := range strings.Lines(strings.NewReplacer("\n    i", " i", "\n  ]", " ]").Replace(text)) {
		switch line[0] {
		case '!':
			name, rest, _ := strings.Cut(line, " = ")
			p.metadata[name] = rest
		case '%':
			name, rest, _ := strings.Cut(line, " = type ")
			p.structTexts[name] = rest
		default:
			code = append(code, line)
		}
	}
	m := &Module{}
	var open *Function
	for _, line := range code {
		var err error
		switch {
		case line[0] == '@' && !strings.HasPrefix(line, "@llvm."):
			err = p.try(line, func(s *scanner) { m.Globals = append(m.Globals, s.global()) })
		case strings.HasPrefix(line, "declare "):
			// One that cannot be read has calls that cannot be read either, and they are Unknown.
			_ = p.try(line, func(s *scanner) { m.Functions = append(m.Functions, s.function(false)) })
		case strings.HasPrefix(line, "define "):
			err = p.try(line, func(s *scanner) { open = s.function(true) })
			m.Functions = append(m.Functions, open)
		case line[0] == '}':
			open = nil
		case open != nil && line[0] != '\n':
			p.addLine(open, line)
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// global reads @NAME = ATTRIBUTES (global | constant) TYPE [VALUE].
func (s *scanner) global() *Global {
	g, extern := &Global{Name: s.name()}, false
	s.expect("=")
	for s.token != "global" && s.token != "constant" {
		extern = extern || strings.HasPrefix(s.token, "extern")
		s.skipAttribute()
	}
	g.Constant, g.Type = s.next() == "constant", s.typ()
	if !extern {
		g.Init = new(s.value(g.Type))
	}
	return g
}

// function reads (define | declare) TYPE @NAME(PARAMETERS) ATTRIBUTES.
func (s *scanner) function(defined bool) *Function {
	f := &Function{Result: s.typ(), Name: s.name()}
	s.expect("(")
	s.list(")", func() {
		switch {
		case s.accept("..."):
			f.Variadic = true
		case defined:
			f.Params = append(f.Params, s.operand())
		default:
			f.Params = append(f.Params, Value{Kind: Local, Type: s.typ(), Name: strconv.Itoa(len(f.Params))})
			for s.token != "," && s.token != ")" {
				s.skipAttribute()
			}
		}
	})
	subprogram := s.metadata[field(s.rest, "!dbg ")]
	if strings.Contains(s.metadata[field(subprogram, " file: ")], s.mainFile+`"`) {
		f.Place = place(subprogram)
	}
	return f
}

func (p *parser) addLine(f *Function, line string) {
	if line[0] != ' ' {
		name, _, _ := strings.Cut(line, ":")
		f.Blocks = append(f.Blocks, &Block{Name: unquote(name)})
		return
	}
	if len(f.Blocks) == 0 {
		f.Blocks = append(f.Blocks, &Block{})
	}
	in := &Instr{}
	if p.try(line, func(s *scanner) { s.instruction(in) }) != nil {
		in = &Instr{Op: Unknown}
	}
	if f.Place != 0 {
		in.Place = place(p.metadata[field(line, "!dbg ")])
		if loop := field(line, "!llvm.loop "); loop != "" {
			in.Loop = place(p.metadata[field(p.metadata[loop], ", ")])
		}
	}
	block := f.Blocks[len(f.Blocks)-1]
	block.Instrs = append(block.Instrs, in)
}

// field returns the number or the !N after the first key in text.
func field(text, key string) string {
	_, rest, _ := strings.Cut(text, key)
	n := 0
	for n < len(rest) && (isDigit(rest[n]) || rest[n] == '!') {
		n++
	}
	return rest[:n]
}

func place(metadata string) Place {
	line, _ := strconv.Atoi(field(metadata, "line: "))
	column, _ := strconv.Atoi(field(metadata, "column: "))
	if line == 0 || line >= 1<<(32-columnBits) {
		return 0
	}
	if column >= 1<<columnBits {
		column = 0
	}
	return Place(line<<columnBits | column)
}

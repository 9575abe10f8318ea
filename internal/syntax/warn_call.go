package syntax

import (
	"strings"

	"cmend/internal/source"
)

// formatPosition says which argument of a library function is a format, or -1.
func formatPosition(name string) int {
	switch name {
	case "printf", "scanf":
		return 0
	case "fprintf", "sprintf", "fscanf", "sscanf":
		return 1
	case "snprintf":
		return 2
	}
	return -1
}

// reviewCall looks at a call that has just been read.
func (p *parser) reviewCall(callee operand, arguments []operand) {
	p.noteCall(callee)
	name := ""
	if callee.symbol != nil && callee.symbol.linked && !callee.symbol.Initialized {
		name = callee.symbol.Name
	}
	at := formatPosition(name)
	switch {
	case p.previous().Kind != RParen || !p.mayWarn(&p.tokens[callee.first]):
	case name == "gets":
		p.suspect(Gets, &p.tokens[callee.first], callee.phrase, name)
	case 0 <= at && at < len(arguments) && arguments[at].isString && !arguments[at].bracketed:
		p.reviewFormat(callee, arguments[at].phrase, arguments[at+1:])
	}
	for _, argument := range arguments {
		if !strings.HasPrefix(name, "__builtin_") { // va_start sets what it is given
			p.noteRead(argument)
		} else if argument.symbol != nil {
			argument.symbol.forget()
		}
	}
}

// reviewFormat pairs conversions with arguments. If their numbers differ the pairs mean little, and only that is said.
func (p *parser) reviewFormat(callee operand, literal phrase, arguments []operand) {
	name, format := callee.symbol.Name, p.formatText(literal)
	scans := strings.HasSuffix(name, "scanf")
	type pair struct {
		conversion
		argument int
	}
	var room [8]pair
	pairs, needed := room[:0], 0
	for offset := 0; ; {
		c, ok := nextConversion(format, offset, scans)
		if !ok {
			return
		}
		if c.text == "" {
			break
		}
		offset = c.offset + len(c.text)
		if stars := strings.Count(c.width, "*") + strings.Count(c.precision, "*"); !scans || stars == 0 {
			pairs, needed = append(pairs, pair{c, needed + stars}), needed+stars+1
		}
	}
	if needed != len(arguments) {
		problem := p.program.problem(FormatCount, &p.tokens[callee.first], name)
		if problem.Detail = "few"; needed < len(arguments) {
			problem.Detail = "many"
		}
		p.program.addWarning(problem)
		return
	}
	for _, pair := range pairs {
		if argument := arguments[pair.argument]; argument.invalid() {
			continue
		} else if scans {
			p.reviewScanned(pair.conversion, literal, argument)
		} else {
			p.reviewPrinted(pair.conversion, literal, argument)
		}
	}
}

// formatText is what stands between the quotes of adjacent string literals, with its escapes unread.
func (p *parser) formatText(literal phrase) string {
	if literal.end == literal.first+1 {
		return unquoted(p.tokens[literal.first].Text)
	}
	var text strings.Builder
	for _, token := range p.tokens[literal.first:literal.end] {
		text.WriteString(unquoted(token.Text))
	}
	return text.String()
}

func unquoted(literal string) string {
	_, text, _ := strings.Cut(literal, `"`)
	return strings.TrimSuffix(text, `"`)
}

func (p *parser) reviewPrinted(c conversion, literal phrase, argument operand) {
	typ := argument.typ.decayed()
	if c.prints(typ) || p.uncalled(argument) {
		return
	}
	fitting := c.fitting(typ, false)
	if argument.is(And) && typ.Kind == Pointer { // the & is the mistake
		fitting = ""
	}
	p.formatMismatch(c, literal, argument, fitting)
}

func (p *parser) reviewScanned(c conversion, literal phrase, argument operand) {
	typ := argument.typ.decayed()
	if typ.Kind != Pointer && argument.symbol != nil {
		argument.symbol.forget() // one warning is enough
	}
	switch {
	case typ.isArithmetic() && argument.lvalue && !c.isText():
		p.suspect(ScanfWithoutAddress, &p.tokens[argument.first], argument.phrase, "")
	case typ.Kind != Pointer:
		p.formatMismatch(c, literal, argument, "")
	case c.stores(typ.Elem):
	case typ.Elem.Kind == Pointer: // one & too many
		p.formatMismatch(c, literal, argument, "")
	case argument.typ.Kind == Array && typ.Elem.IsCharacter():
		p.formatMismatch(c, literal, argument, c.fitting(typ, true))
	default:
		p.formatMismatch(c, literal, argument, c.fitting(typ.Elem, true))
	}
}

// formatMismatch warns at the argument. The span is the conversion, unless a macro or a splice hides it.
func (p *parser) formatMismatch(c conversion, literal phrase, argument operand, fitting string) {
	if !p.mayWarn(p.previous()) || p.guessed(argument.phrase) {
		return
	}
	problem := p.program.problem(FormatMismatch, &p.tokens[argument.first], c.text)
	problem.Detail = fitting
	offset := c.offset
	for _, token := range p.tokens[literal.first:literal.end] {
		inside := unquoted(token.Text)
		if offset >= 0 && offset+len(c.text) <= len(inside) && !token.expanded && token.End-token.Start == len(token.Text) {
			start := token.End - 1 - len(inside) + offset
			problem.Span = source.Span{Start: start, End: start + len(c.text)}
		}
		offset -= len(inside)
	}
	p.program.addWarning(problem)
}

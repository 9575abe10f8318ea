package syntax

// amount is a variable's value between two writes.
type amount struct {
	symbol *Symbol
	writes int
}

func amountOf(o operand) amount {
	if o.symbol == nil {
		return amount{}
	}
	return amount{o.symbol, o.symbol.writes}
}

// counter is the `i <= n` of a loop that goes up by one.
type counter struct {
	operator *Token
	variable amount
	bound    operand
	jumps    int     // in the function before the loop's body
	array    *Symbol // the last one that was reported
}

// noteUpperBound keeps the latest `name <= bound`, in case it is all of a loop's condition.
func (p *parser) noteUpperBound(operator *Token, left, right operand) {
	if operator.Kind == LessEqual && p.context == InForCondition {
		p.lastBound = counter{operator: operator, variable: amountOf(left), bound: right}
	}
}

// noteCounter is called between the head of a for loop and its body.
func (p *parser) noteCounter(condition, step operand) {
	c := p.lastBound
	if c.operator == nil || c.operator != condition.operator || c.variable.symbol == nil || !step.is(Increment) ||
		c.variable.symbol.writes != c.variable.writes+1 {
		return
	}
	c.variable.writes, c.jumps = c.variable.symbol.writes, p.flow.jumps
	p.flow.regions[len(p.flow.regions)-1].counter = &c
}

// isLength says whether a value is an array's length, and so one past its last index.
func isLength(array *Type, value operand) bool {
	return value.known && value.value == array.Length && array.Length > 0 ||
		value.symbol != nil && array.lengthFrom == amountOf(value)
}

// reviewSubscript finds a[i] in a loop that takes i up to a's length, with no test or jump in between.
func (p *parser) reviewSubscript(base, index operand) {
	if base.typ.Kind != Array || index.symbol == nil || p.unevaluated > 0 {
		return
	}
	for i := len(p.flow.regions) - 1; i >= 0 && p.flow.regions[i].loop; i-- {
		c := p.flow.regions[i].counter
		if c == nil || c.variable != amountOf(index) || c.jumps != p.flow.jumps || !isLength(base.typ, c.bound) {
			continue
		}
		array := p.program.Facts[p.tokens[base.first].Index].Symbol
		if array != nil && array != c.array && array.Class != MacroName && (base.operator == nil || base.is(LBracket)) {
			c.array = array
			p.suspect(PastArrayEnd, c.operator, phrase{first: base.first, end: int32(p.position)}, array.Name)
		}
	}
}

package syntax

import "slices"

func isComparison(kind Kind) bool { return Less <= kind && kind <= NotEqual }

// reviewBinary looks at `left operator right`, which has just been read and gave result.
func (p *parser) reviewBinary(left, right operand, result *operand) {
	if result.invalid() {
		return
	}
	switch kind := result.operator.Kind; {
	case isComparison(kind):
		p.noteUpperBound(result.operator, left, right)
		p.reviewChain(left, result.phrase)
		p.reviewStrings(left, right, result.phrase)
	case kind == AndAnd || kind == OrOr:
		p.reviewTruth(left)
		p.reviewTruth(right)
		return
	case kind == Xor:
		p.reviewCaret(int(left.end))
	case result.typ.IsFloating():
		p.reviewQuotient(left)
		p.reviewQuotient(right)
	case kind == Star || kind == Slash:
		result.quotient = quotient(left, right, result.phrase)
	}
	if right.typ.isArithmetic() && !right.isNull() {
		p.uncalled(left)
	}
	if left.typ.isArithmetic() && !left.isNull() {
		p.uncalled(right)
	}
}

// reviewChain finds a < b < c. It waits for the chain's last link.
func (p *parser) reviewChain(left operand, whole phrase) {
	level := precedence[whole.operator.Kind]
	if left.operator != nil && !left.bracketed && precedence[left.operator.Kind] == level && precedence[p.kind()] != level {
		p.suspect(ChainedComparison, whole.operator, whole, "")
	}
}

// reviewStrings finds name == "Ada". A pointer may rightly be compared with an array, to see where it has got to.
func (p *parser) reviewStrings(left, right operand, whole phrase) {
	isText := func(o operand) bool { return o.typ.Kind == Array && o.typ.Elem.IsCharacter() }
	if left.isString && !right.isNull() || right.isString && !left.isNull() || isText(left) && isText(right) {
		p.suspect(StringComparison, whole.operator, whole, whole.operator.Text)
	}
}

// reviewCaret finds x^2 and 10^n. It goes by the tokens beside the ^, since C reads a^2 + b^2 as a^(2 + b)^2.
func (p *parser) reviewCaret(caret int) {
	if p.lost || caret == 0 || p.tokens[caret].Kind != Xor {
		return
	}
	base, exponent := p.tokens[caret-1].Text, p.tokens[caret+1].Text
	if base != "2" && base != "10" && exponent != "2" && exponent != "3" {
		return
	}
	first, last := p.operandEdge(caret-1, -1), p.operandEdge(caret+1, 1)
	bitWork := func(t Token) bool {
		return t.Kind == ShiftLeft || t.Kind == ShiftRight || t.Kind == And || t.Kind == Or
	}
	if first < caret && caret < last && !slices.ContainsFunc(p.tokens[first:caret], bitWork) {
		p.suspect(CaretAsPower, &p.tokens[caret], phrase{first: int32(first), end: int32(last + 1)}, "")
	}
}

// operandEdge goes forwards or backwards from a position to the last token of an operand such as a[i].x or (a + b).
func (p *parser) operandEdge(position, step int) int {
	for depth := 0; 0 <= position && position < p.position; position += step {
		kind := p.tokens[position].Kind
		if depth += step * nesting(kind); depth < 0 ||
			depth == 0 && nesting(kind) == 0 && kind != Name && !kind.IsLiteral() && kind != Dot && kind != Arrow {
			break
		}
		// Backwards, a ) in front of an operand closes a cast or the head of a statement.
		if step < 0 && depth == 1 && kind == RParen && (p.tokens[position+1].Kind == LParen || p.tokens[position+1].Kind < LParen) {
			break
		}
	}
	return position - step
}

// quotient returns the first division of integers that may drop a remainder in a product or a quotient, or nil.
func quotient(left, right operand, whole phrase) *phrase {
	switch {
	case left.quotient != nil:
		return left.quotient
	case whole.is(Star):
		return right.quotient
	case left.known && right.known && (right.value == 0 || left.value%right.value == 0),
		right.known && (right.value == 1 || left.is(Star) && !left.prefixed && right.value == 2), // n*(n+1)/2 is whole
		left.cast || right.cast:
		return nil
	}
	return &phrase{operator: whole.operator, first: whole.first, end: whole.end}
}

// reviewQuotient is told of a value that becomes a floating one.
func (p *parser) reviewQuotient(value operand) {
	if q := value.quotient; q != nil && p.mayWarn(q.operator) && !p.guessed(*q) {
		p.suspect(IntegerDivision, q.operator, *q, "")
	}
}

// uncalled warns if a value that is used as a number is a function's name, and says whether it is.
func (p *parser) uncalled(value operand) bool {
	if value.typ.Kind != Function || value.symbol == nil {
		return false
	}
	p.suspect(FunctionNotCalled, &p.tokens[value.first], value.phrase, value.symbol.Name)
	return true
}

// reviewTruth looks at an operand of && or ||. Parentheses are needed there, so they do not show that = was meant.
func (p *parser) reviewTruth(value operand) {
	if a := p.lastAssignment; value.is(Assign) && a.operator == value.operator && a.constant &&
		(p.context == InCondition || p.context == InForCondition) {
		p.suspect(AssignmentInCondition, a.operator, a.target, "")
	}
	p.uncalled(value)
}

// assignmentParts is what the warnings keep of an assignment.
type assignmentParts struct {
	operator *Token
	target   phrase
	// What is assigned: a constant, a plain name, the result of a comparison, or something with an effect of its own.
	constant, name, comparison, effects bool
}

// reviewAssignment is told of `target operator value`.
func (p *parser) reviewAssignment(operator *Token, target, value operand) {
	p.lastAssignment = assignmentParts{
		operator: operator, target: target.phrase, constant: value.constant && !value.invalid(), name: value.symbol != nil,
		comparison: value.operator != nil && isComparison(value.operator.Kind) && !value.bracketed,
		effects:    p.hasEffects(value),
	}
	p.noteWrite(target)
}

// reviewCondition finds if (x = 1), and passes while (c = next()) and while (r = a % b).
func (p *parser) reviewCondition(keyword Kind, value operand) {
	if a := p.lastAssignment; value.is(Assign) && !value.bracketed && a.operator == value.operator &&
		(a.constant || a.name || a.comparison || keyword == KwIf && !a.effects) {
		p.suspect(AssignmentInCondition, a.operator, a.target, "")
	}
	p.uncalled(value)
}

// discard is told of a value that nothing uses.
func (p *parser) discard(value operand) {
	switch {
	case value.invalid() || value.typ.Kind == Void || p.hasEffects(value) || p.uncalled(value):
	case value.symbol != nil && p.context == InForStart: // for (i; i < n; i++) is a harmless habit
	default:
		p.suspect(NoEffect, p.anchor(value.phrase), value.phrase, "")
	}
}

// noteEffect is told of a call, an assignment, a ++ or a -- that has just been read.
func (p *parser) noteEffect() { p.lastEffect = p.position }

// hasEffects says whether the expression that was read last does something.
func (p *parser) hasEffects(value operand) bool { return p.lastEffect > int(value.first) }

package edit

import (
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// parenthesize wraps the condition or the arguments that start at the site: `if a > b`, `if (a) && (b)`, `printf "x";`.
func parenthesize(s site) []source.Edit {
	previous := s.Kind(s.i - 1)
	isCall := previous == syntax.Name && s.kind() != syntax.LParen
	if !s.inCode(1) || s.token().StartsLine || !isCall && previous != syntax.KwIf && previous != syntax.KwWhile && previous != syntax.KwSwitch {
		return nil
	}
	last := s.i - 1
	for ; ; last++ {
		kind, next := s.Kind(last), s.Kind(last+1)
		endsOperand := last >= s.i && (kind == syntax.Name || kind.IsLiteral() || kind == syntax.RParen || kind == syntax.RBracket)
		if next == syntax.EOF || next == syntax.Semicolon || next == syntax.LBrace || next == syntax.RBrace ||
			endsOperand && next.IsWord() && s.Places[last+1].Bracket == s.Places[s.i].Bracket {
			break
		}
	}
	if last < s.i || s.InDirective(last) {
		return nil
	}
	open := s.before(s.i, "(")
	if isCall && !s.hasComment(s.i-1, s.i) {
		open.Start = s.Tokens[s.i-1].End
	}
	return edits(open, s.after(last, ")"))
}

// parenthesizeAssignment mends `a && c = getchar()`, where the assignment was meant to come first.
func parenthesizeAssignment(s site) []source.Edit {
	if s.kind() != syntax.Assign || !s.inCode(1) {
		return nil
	}
	first, last := s.OperandStart(s.i-1), s.OperandEnd(s.i+1)
	if first == outline.None || last == outline.None || !s.Kind(first-1).IsBinary() && s.Kind(first-1) != syntax.Colon {
		return nil
	}
	return edits(s.before(first, "("), s.after(last, ")"))
}

// braceBeforeElse wraps the statements between an if's condition and the else at the site.
func braceBeforeElse(s site) []source.Edit {
	if s.kind() != syntax.KwElse || !s.follows() {
		return nil
	}
	block := s.Places[s.i].Brace
	for i := s.i - 1; i > block; i-- {
		if s.Kind(i) != syntax.KwIf || s.Places[i].Brace != block || s.Kind(i+1) != syntax.LParen {
			continue
		}
		end := s.Places[i+1].Partner
		if end == outline.None || end >= s.i-1 || s.Kind(end+1) == syntax.LBrace || s.Kind(end+1) == syntax.Semicolon {
			return nil
		}
		return edits(s.openBrace(end), s.closeBrace(s.i-1, i))
	}
	return nil
}

// elseIf turns `elif` or `elsif` into `else if`.
func elseIf(s site) []source.Edit {
	if text := s.token().Text; s.kind() != syntax.Name || !s.inCode(1) || len(text) < 4 || text[0]|0x20 != 'e' || text[len(text)-1]|0x20 != 'f' {
		return nil
	}
	return edits(s.replace(s.i, s.i, "else if"))
}

// callStyleCast turns `float(x)` into `(float)(x)`.
func callStyleCast(s site) []source.Edit {
	if !s.kind().IsTypeWord() || !s.inCode(2) || s.Kind(s.i+1) != syntax.LParen && s.Kind(s.i+1) != syntax.Name {
		return nil
	}
	return edits(s.replace(s.i, s.i, "("+s.token().Text+")"))
}

func castToInt(s site) []source.Edit {
	end := s.OperandEnd(s.i)
	if end == outline.None || !s.inCode(1) || s.Facts[end].Operand == nil || !s.Facts[end].Operand.IsFloating() {
		return nil
	}
	return edits(s.before(s.i, "(int)"))
}

// sizeofType turns the `int` of `malloc(n * int)` into `sizeof(int)`.
func sizeofType(s site) []source.Edit {
	if !s.kind().IsTypeWord() || !s.inCode(1) || s.Places[s.i].Bracket == outline.None {
		return nil
	}
	return edits(s.replace(s.i, s.i, "sizeof("+s.token().Text+")"))
}

// power turns `a ^ b` or `a ** b` into `pow(a, b)`.
func power(s site) []source.Edit {
	operator := s.i
	if s.kind() == syntax.Star && s.Kind(s.i+1) == syntax.Star {
		operator++
	} else if s.kind() != syntax.Xor {
		return nil
	}
	first, last := s.OperandStart(s.i-1), s.OperandEnd(operator+1)
	if first == outline.None || last == outline.None || !s.inCode(1) || s.hasComment(s.i-1, operator+1) {
		return nil
	}
	comma := source.Edit{Span: source.Span{Start: s.Tokens[s.i-1].End, End: s.Tokens[operator+1].Start}, Text: "," + s.Style.CommaSpace}
	if s.Kind(first) == syntax.LParen && s.Places[first].Partner == s.i-1 { // (a + b) ^ 2 has its parentheses
		comma.Start = s.Tokens[s.i-1].Start
		return edits(s.before(first, "pow"), comma, s.after(last, ")"))
	}
	return edits(s.before(first, "pow("), comma, s.after(last, ")"))
}

// square turns `r ^ 2` into `r * r`.
func square(s site) []source.Edit {
	first := s.OperandStart(s.i - 1)
	if s.kind() != syntax.Xor || s.Word(s.i+1) != "2" || first == outline.None || !s.inCode(2) || s.hasComment(first, s.i+1) {
		return nil
	}
	return edits(s.replace(s.i, s.i+1, "*"+s.Gap(s.i+1)+s.between(first, s.i-1)))
}

// compareThroughout turns every = of a condition into ==, although only some of them are errors.
func compareThroughout(s site) []source.Edit {
	if s.kind() != syntax.Assign || s.Facts[s.i].Context != syntax.InCondition {
		return nil
	}
	var signs []int
	for i := s.Line(s.i).First; i < s.Line(s.i).End; i++ {
		if s.Kind(i) == syntax.Assign && s.Facts[i].Context == syntax.InCondition {
			signs = append(signs, i)
		}
	}
	if len(signs) < 2 {
		return nil
	}
	return s.replaceEach(signs, "==")
}

// copyText turns `name = "Ada";` into `strcpy(name, "Ada");`.
func copyText(s site) []source.Edit {
	first := s.OperandStart(s.i - 1)
	if s.kind() != syntax.Assign || s.Kind(s.i+1) != syntax.String || s.Kind(s.i+2) != syntax.Semicolon || first == outline.None ||
		!s.Facts[first].StartsStatement || !s.inCode(2) || s.hasComment(first, s.i+1) {
		return nil
	}
	if target := s.Facts[s.i-1].Operand; target == nil || target.Kind != syntax.Array || !target.Elem.IsCharacter() {
		return nil
	}
	return edits(s.replace(first, s.i+1, "strcpy("+s.between(first, s.i-1)+","+s.Style.CommaSpace+s.Word(s.i+1)+")"))
}

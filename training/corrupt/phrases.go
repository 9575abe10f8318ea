package corrupt

import (
	"cmend/internal/source"
	"cmend/internal/syntax"
)

var extraBraceLine = at(is("} ;"), func(v victim, i int) []source.Edit {
	if v.chance(0.4) {
		i = len(v.Tokens) - 2
	}
	if !v.Tokens[i+1].StartsLine {
		return nil
	}
	margin := v.Line(i).Margin
	if v.chance(0.5) {
		margin = margin[:len(margin)/2]
	}
	return one(source.Insert(v.Tokens[i].End, "\n"+margin+"}"))
})

var swapNeighbours = at(is(") ] , &"), func(v victim, i int) []source.Edit {
	if v.Tokens[i+1].StartsLine {
		return nil
	}
	return one(v.rewrite(i, i+1, v.Word(i+1)+v.Word(i)))
})

// dropBracketPair leaves out the parentheses of a condition or a call, or the braces of an if.
var dropBracketPair = at(func(v victim, i int) bool {
	end := v.Places[i].Partner
	return end > i && (v.Kind(i) == syntax.LParen && v.Kind(i-1).IsWord() || v.Kind(i) == syntax.LBrace && v.Kind(end+1) == syntax.KwElse)
}, func(v victim, i int) []source.Edit {
	end := v.Places[i].Partner
	if v.Kind(i) == syntax.LBrace {
		return []source.Edit{v.rewrite(i, i, ""), v.rewrite(end, end, "")}
	}
	for k := i + 1; k < end; k++ { // if (a) && (b)
		if (v.Kind(k) == syntax.AndAnd || v.Kind(k) == syntax.OrOr) && v.Kind(i+1) == syntax.LParen {
			return []source.Edit{v.rewrite(i, i, ""), v.rewrite(end, end, "")}
		}
	}
	if v.chance(0.3) {
		pair := v.oneOf("[] {}")
		return []source.Edit{v.rewrite(i, i, pair[:1]), v.rewrite(end, end, pair[1:])}
	}
	return []source.Edit{v.rewrite(i, i, " "), v.rewrite(end, end, " ")}
})

var dropSubscript = at(is("["), func(v victim, i int) []source.Edit {
	end := v.Places[i].Partner
	switch {
	case end != i+2:
		return nil
	case v.chance(0.3):
		return []source.Edit{v.rewrite(i, i, "("), v.rewrite(end, end, ")")}
	case v.chance(0.5):
		return one(v.rewrite(i+1, i+1, ""))
	}
	return one(v.rewrite(i, end, ""))
})

func isPlainArgument(v victim, i int) bool {
	return isVariable(v, i) && v.Facts[i].Context == syntax.InArguments && is("( ,")(v, i-1) && is(", )")(v, i+1)
}

var dropArgument = at(isPlainArgument, func(v victim, i int) []source.Edit {
	switch {
	case v.Kind(i-1) != syntax.Comma:
		return nil
	case v.chance(0.3):
		return one(source.Insert(v.Tokens[i].End, ","+v.oneOf("n i 0")))
	}
	return one(v.rewrite(i-1, i, ""))
})

// arrayArgument writes an argument as it was declared: `f(a[])` or `f(int n)`.
var arrayArgument = at(isPlainArgument, func(v victim, i int) []source.Edit {
	if v.Facts[i].Symbol.Type.Elem != nil {
		return one(source.Insert(v.Tokens[i].End, "[]"))
	}
	return one(source.Insert(v.Tokens[i].Start, "int "))
})

var runTogether = at(is("return else int"), func(v victim, i int) []source.Edit {
	if v.Tokens[i+1].StartsLine {
		return nil
	}
	return one(v.rewrite(i, i+1, v.Word(i)+v.Word(i+1)))
})

var implyProduct = at(func(v victim, i int) bool {
	return v.Kind(i) == syntax.Star && i > 0 && endsOperand(v, i-1)
}, func(v victim, i int) []source.Edit {
	return one(v.rewrite(i-1, i+1, v.Word(i-1)+v.Word(i+1)))
})

var caretPower = at(func(v victim, i int) bool {
	return v.Word(i) == "pow" || v.Kind(i) == syntax.Star && isVariable(v, i+1) && v.Word(i-1) == v.Word(i+1)
}, func(v victim, i int) []source.Edit {
	if v.Kind(i) == syntax.Star {
		return one(v.rewrite(i, i+1, "^2"))
	}
	end := v.Places[i+1].Partner
	if end < i+5 || v.Kind(end-2) != syntax.Comma {
		return nil
	}
	base := v.Text[v.Tokens[i+2].Start:v.Tokens[end-3].End]
	if v.OperandEnd(i+2) != end-3 {
		base = "(" + base + ")"
	}
	return one(v.rewrite(i, end, base+v.oneOf("^ ^ ^ **")+v.Word(end-1)))
})

var assignThroughout = at(is("&& ||"), func(v victim, i int) (edits []source.Edit) {
	for k := v.Line(i).First; k < v.Line(i).End; k++ {
		if v.Kind(k) == syntax.Equal {
			edits = append(edits, v.rewrite(k, k, "="))
		}
	}
	return edits
})

// forSemicolons returns the two semicolons of the for at a token, and its ).
func (v victim) forSemicolons(i int) (marks []int) {
	for k := i + 2; k < v.Places[i+1].Partner; k++ {
		if v.Kind(k) == syntax.Semicolon {
			marks = append(marks, k)
		}
	}
	if len(marks) != 2 {
		return nil
	}
	return append(marks, v.Places[i+1].Partner)
}

var dropClause = at(is("for"), func(v victim, i int) []source.Edit {
	marks := v.forSemicolons(i)
	if marks == nil {
		return nil
	}
	clauses := [][2]int{{i + 2, marks[0]}, {marks[0] + 1, marks[1]}, {marks[1], marks[2] - 1}, {marks[1], marks[2] - 1}}
	clause := clauses[v.random.IntN(len(clauses))]
	return one(v.rewrite(clause[0], clause[1], ""))
})

var commasInFor = at(is("for"), func(v victim, i int) []source.Edit {
	if marks := v.forSemicolons(i); marks != nil {
		return []source.Edit{v.rewrite(marks[0], marks[0], ","), v.rewrite(marks[1], marks[1], ",")}
	}
	return nil
})

// dropSign runs `j-1` or `a[1]` together.
var dropSign = at(func(v victim, i int) bool {
	return isVariable(v, i) && (is("+ -")(v, i+1) && v.Kind(i+2) == syntax.Integer || v.Kind(i+1) == syntax.LBracket && v.Kind(i+3) == syntax.RBracket)
}, func(v victim, i int) []source.Edit {
	return one(v.rewrite(i, max(i+2, v.Places[i+1].Partner), v.Word(i)+v.Word(i+2)))
})

var callStyleCast = at(func(v victim, i int) bool {
	return v.Kind(i).IsTypeWord() && v.Kind(i-1) == syntax.LParen && v.Kind(i+1) == syntax.RParen && v.Kind(i+2) == syntax.LParen
}, func(v victim, i int) []source.Edit { return one(v.rewrite(i-1, i+1, v.Word(i))) })

// unfinishedLine leaves out all the brackets that end a statement, and its semicolon.
var unfinishedLine = at(func(v victim, i int) bool {
	return v.Kind(i) == syntax.Semicolon && v.Kind(i-1) == syntax.RParen
}, func(v victim, i int) []source.Edit {
	first := i
	for is(") ]")(v, first-1) {
		first--
	}
	return one(v.rewrite(first, i, ""))
})

var dropCast = at(func(v victim, i int) bool {
	return v.Kind(i) == syntax.KwInt && v.Kind(i-1) == syntax.LParen && v.Kind(i+1) == syntax.RParen && v.Kind(i-2) != syntax.KwSizeof
}, func(v victim, i int) []source.Edit { return one(v.rewrite(i-1, i+1, "")) })

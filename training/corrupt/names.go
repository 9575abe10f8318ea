package corrupt

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func misspell(where place) slip {
	return at(where, func(v victim, i int) []source.Edit { return v.rename(i, v.typo(v.Word(i))) })
}

// wrongVariable writes a name from another function, or from the last exercise.
var wrongVariable = at(isVariable, func(v victim, i int) []source.Edit {
	symbol := v.Facts[i].Symbol
	name := v.oneOf("n n n i i j k m N x a b c l t p s num count sum len size")
	if symbol.Type.Elem != nil {
		name = v.oneOf("a a a arr arr array s str A b")
	}
	if other := v.Symbols[v.random.IntN(len(v.Symbols))]; other.Class <= syntax.Parameter && !other.InScope(i) && v.chance(0.7) &&
		(other.Type.Elem == nil) == (symbol.Type.Elem == nil) {
		name = other.Name
	} else if len(symbol.Name) == 1 && v.chance(0.25) {
		name = string(symbol.Name[0] ^ 0x20)
	}
	return v.rename(i, name)
})

// rename writes another word at a token and, now and then, at the later uses of the same thing.
func (v victim) rename(i int, name string) []source.Edit {
	edits := one(v.rewrite(i, i, name))
	if symbol := v.Facts[i].Symbol; symbol != nil && v.chance(0.15) {
		all := v.chance(0.5)
		for _, use := range v.Occurrences[v.Word(i)] {
			if use != i && v.Facts[use].Symbol == symbol && v.Facts[use].Role == syntax.Refers && (all || use > i) {
				edits = append(edits, v.rewrite(use, use, name))
			}
		}
	}
	return edits
}

func declaresLocal(v victim, i int) bool {
	fact := v.Facts[i]
	return fact.Role == syntax.Declares && fact.Symbol.Class == syntax.Variable && fact.Symbol.Uses > 0 && fact.Symbol.Token == i
}

// dropDeclaration leaves a variable undeclared. What is forgotten is seldom an array, a global or the first
// thing that the program reads.
var dropDeclaration = at(func(v victim, i int) bool {
	if !declaresLocal(v, i) {
		return false
	}
	symbol := v.Facts[i].Symbol
	uses := v.Occurrences[symbol.Name]
	rare := symbol.Type.Elem != nil || symbol.Depth == 0 || len(uses) > 1 && v.Kind(uses[1]-1) == syntax.And
	return !rare || v.chance(0.15)
}, func(v victim, i int) []source.Edit {
	symbol := v.Facts[i].Symbol
	last := symbol.Last
	if symbol.Initialized {
		simple := v.Kind(last+2).IsLiteral() && is(", ;")(v, last+3)
		if !simple || v.Facts[i].Context == syntax.InForStart || v.chance(0.2) {
			if symbol.TypeToken != i-1 {
				return nil
			}
			return one(source.Edit{Span: source.Span{Start: v.Tokens[i-1].Start, End: v.Tokens[i].Start}})
		}
		last += 2
	}
	switch {
	case v.Kind(i-1) == syntax.Comma:
		return one(v.rewrite(i-1, last, ""))
	case v.Kind(last+1) == syntax.Comma:
		return one(v.rewrite(i, last+1, ""))
	case v.Kind(last+1) == syntax.Semicolon:
		return one(v.drop(symbol.TypeToken, last+1))
	}
	return nil
})

// scopeToLoop declares a variable in its first loop, although it is used after that.
var scopeToLoop = at(func(v victim, i int) bool {
	return declaresLocal(v, i) && !v.Facts[i].Symbol.Initialized && v.Kind(i-1) == syntax.Comma && v.Facts[i].Symbol.Last == i
}, func(v victim, i int) []source.Edit {
	for _, use := range v.Occurrences[v.Word(i)] {
		if use > i && v.Kind(use-2) == syntax.KwFor {
			return []source.Edit{v.rewrite(i-1, i, ""), source.Insert(v.Tokens[use].Start, "int ")}
		}
	}
	return nil
})

// declareLate declares a variable only after its first use.
var declareLate = at(func(v victim, i int) bool {
	return declaresLocal(v, i) && v.Kind(i+1) == syntax.Comma && v.Places[i].BraceDepth == 1
}, func(v victim, i int) []source.Edit {
	uses := v.Occurrences[v.Word(i)]
	at, _ := slices.BinarySearch(uses, i)
	for k := uses[min(at+1, len(uses)-1)] + 1; k < len(v.Tokens); k++ {
		if k > i+1 && v.Facts[k].StartsItem && v.Places[k].Brace == v.Places[i].Brace {
			late := v.Word(v.Facts[i].Symbol.TypeToken) + " " + v.Word(i) + ";\n" + v.Line(k).Margin
			return []source.Edit{v.rewrite(i, i+1, ""), source.Insert(v.Tokens[k].Start, late)}
		}
	}
	return nil
})

// declareAgain repeats the type at an assignment, or a name in a list.
var declareAgain = at(func(v victim, i int) bool {
	return isVariable(v, i) && v.Facts[i].StartsItem && v.Kind(i+1) == syntax.Assign || declaresLocal(v, i) && v.Kind(i+1) == syntax.Comma
}, func(v victim, i int) []source.Edit {
	if v.Facts[i].StartsItem {
		return one(source.Insert(v.Tokens[i].Start, v.Word(v.Facts[i].Symbol.TypeToken)+" "))
	}
	if v.chance(0.4) {
		return one(source.Insert(v.Tokens[i+1].End, "int "))
	}
	end := i
	for v.Kind(end+1) != syntax.Semicolon && v.Kind(end+1) != syntax.EOF {
		end++
	}
	return one(source.Insert(v.Tokens[end].End, ","+v.Word(i)))
})

// changeDeclaration declares a name as something that its uses do not fit.
var changeDeclaration = at(func(v victim, i int) bool {
	return v.Facts[i].Role == syntax.Declares && v.Facts[i].Symbol.Class <= syntax.FunctionName && v.Facts[i].Symbol.Token == i
}, func(v victim, i int) []source.Edit {
	switch symbol := v.Facts[i].Symbol; {
	case symbol.Class == syntax.FunctionName && v.Kind(symbol.Last+1) == syntax.Semicolon:
		if v.chance(0.5) {
			return one(v.drop(symbol.TypeToken, symbol.Last+1))
		}
		return one(v.rewrite(symbol.TypeToken, symbol.TypeToken, v.oneOf("int void float")))
	case v.Kind(symbol.Last) == syntax.RBracket && v.Places[symbol.Last].Partner != outline.None:
		return one(v.rewrite(v.Places[symbol.Last].Partner, symbol.Last, strings.Repeat("[]", v.random.IntN(2))))
	case v.Kind(i-1) == syntax.Star:
		return one(v.rewrite(i-1, i-1, " "))
	case symbol.Class == syntax.Parameter && symbol.TypeToken == i-1:
		return one(v.rewrite(i-1, i-1, ""))
	case v.Word(symbol.TypeToken) == "int":
		return one(v.rewrite(symbol.TypeToken, symbol.TypeToken, v.oneOf("float double void")))
	}
	return nil
})

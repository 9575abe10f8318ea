package corrupt

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// slips lists the mistakes. Their weights follow the labels of the real pairs, with more for the rare kinds
// so that each is learned, and for those that leave many programs compiling.
var slips = []struct {
	weight float64
	slip   slip
}{
	{10, change(is(";"), "")},
	{5, change(is(")"), "")},
	{2, change(is("("), "")},
	{1, change(is("[ ]"), "")},
	{9, change(is("}"), "")},
	{3, change(is("{"), "")},
	{2.5, change(is(","), "")},
	{1, change(is("* + - / < == && ="), "")},
	{0.7, change(is("if for while else int return struct"), "")},
	{2, change(isOperand, "")},
	{1.2, change(is(";"), ", , : . )")},
	{1.5, change(inForHeader, ", , , :")},
	{1, change(is(","), "; ; .")},
	{4, change(is("=="), "=")},
	{0.3, change(is("="), "== - +")},
	{0.3, change(is("- +"), "=")},
	{1, change(is("<="), "=< <\u00a0=")},
	{0.6, change(is(">="), "=> >\u00a0=")},
	{0.4, change(is("!="), "=! !== <> !\u00a0=")},
	{0.3, change(is("&& ||"), "and or , &\u00a0&")},
	{0.7, change(is("( ) [ ] { }"), "( ) [ ] { }")},
	{1, change(is(". ->"), ". -> . -> - - >")},
	{0.5, change(is("& % /"), `% \ $ @ *`)},
	{0.8, change(is("0"), "o O")},
	{0.2, change(is("1"), "l I")},
	{0.6, change(is("for while if"), "for while if")},
	{0.4, change(afterElse, "")},
	{0.3, change(is(":"), "; ,")},
	{2.5, addAfter(endsOperand, ")")},
	{1.5, addAfter(is("( = && ||"), "(")},
	{2.5, addAfter(endsLine, "}")},
	{1.2, addAfter(endsLine, "{")},
	{1.5, addAfter(endsHeader, ";")},
	{0.7, addAfter(beforeCloser, "; , ; +")},
	{0.5, addAfter(is("}"), ";")},
	{0.6, addAfter(anyToken, "` \\ . , ] * / = ' \" a s 1 # &")},
	{1.5, extraBraceLine},
	{0.6, swapNeighbours},
	{0.8, dropBracketPair},
	{1.2, dropSubscript},
	{0.5, dropArgument},
	{0.4, arrayArgument},
	{0.5, runTogether},
	{1.2, implyProduct},
	{1, caretPower},
	{0.2, callStyleCast},
	{4, breakQuotes},
	{0.8, breakDirective},
	{0.3, breakComment},
	{15, dropDeclaration},
	{1, scopeToLoop},
	{0.8, declareAgain},
	{1, changeDeclaration},
	{11, wrongVariable},
	{3, misspell(isVariable)},
	{2.5, misspell(isCallee)},
	{1.2, misspell(is("if else for while return int float char break double void sizeof struct"))},
	{0.4, misspell(isMember)},
	{0.3, misspell(is("main"))},
	{0.6, assignThroughout},
	{0.6, dropClause},
	{0.3, commasInFor},
	{0.3, declareLate},
	{0.4, dropSign},
	{0.4, unfinishedLine},
	{0.3, dropCast},
	{0.2, splitWord},
	{1, bareCharacter},
}

// place says whether a mistake can be made at a token.
type place func(v victim, i int) bool

func is(words string) place {
	list := strings.Fields(words)
	return func(v victim, i int) bool { return slices.Contains(list, v.Word(i)) }
}

func anyToken(victim, int) bool        { return true }
func endsOperand(v victim, i int) bool { return v.Facts[i].Operand != nil }
func endsLine(v victim, i int) bool    { return v.Tokens[i+1].StartsLine && v.Places[i].BraceDepth > 0 }
func afterElse(v victim, i int) bool   { return v.Kind(i) == syntax.KwIf && v.Kind(i-1) == syntax.KwElse }
func isOperand(v victim, i int) bool   { return isVariable(v, i) || v.Word(i) == "0" || v.Word(i) == "1" }
func isCallee(v victim, i int) bool    { return v.Kind(i) == syntax.Name && v.Kind(i+1) == syntax.LParen }
func isMember(v victim, i int) bool    { return v.Kind(i-1) == syntax.Dot || v.Kind(i-1) == syntax.Arrow }

func isVariable(v victim, i int) bool {
	return v.Facts[i].Role == syntax.Refers && v.Facts[i].Symbol.Class <= syntax.Parameter
}

func inForHeader(v victim, i int) bool {
	return v.Kind(i) == syntax.Semicolon && v.Places[i].Bracket != outline.None
}

func endsHeader(v victim, i int) bool {
	return v.Kind(i) == syntax.RParen && (v.Facts[i].Context == syntax.InParameters || v.Kind(v.Places[i].Partner-1) == syntax.KwIf)
}

func beforeCloser(v victim, i int) bool {
	return v.Kind(i+1) == syntax.RParen || v.Kind(i+1) == syntax.Semicolon && v.Facts[i].Context == syntax.InDeclaration
}

// at makes a slip of what happens at one random place.
func at(where place, happen func(v victim, i int) []source.Edit) slip {
	return func(v victim) []source.Edit {
		if i := v.pick(func(i int) bool { return where(v, i) }); i != outline.None {
			return happen(v, i)
		}
		return nil
	}
}

func one(edit source.Edit) []source.Edit { return []source.Edit{edit} }

// change replaces a token with one of the words, in which a no-break space stands for a blank, or with nothing.
func change(where place, words string) slip {
	return at(where, func(v victim, i int) []source.Edit {
		if words == "" {
			return one(v.drop(i, i))
		}
		list := strings.Split(words, " ")
		text := strings.ReplaceAll(list[v.random.IntN(len(list))], "\u00a0", " ")
		if text[0] >= 'a' && text[0] <= 'z' && len(text) > 1 && !v.Kind(i).IsWord() {
			text = " " + text + " "
		}
		return one(v.rewrite(i, i, text))
	})
}

// drop takes out some tokens. Most often a line that they had to themselves goes too, as it was never typed.
func (v victim) drop(first, last int) source.Edit {
	edit := v.rewrite(first, last, "")
	switch alone := v.Tokens[first].StartsLine && v.Tokens[last+1].StartsLine; {
	case first > 0 && (alone && v.chance(0.8) || !v.Tokens[first].StartsLine && v.Gap(last+1) != ""):
		edit.Start = v.Tokens[first-1].End
	case v.Tokens[first].StartsLine && !alone || v.Kind(first-1) == syntax.LParen:
		edit.End = v.Tokens[last+1].Start
	case v.Kind(first-1).IsWord() && v.Kind(last+1).IsWord() && v.Gap(first) == "" && v.chance(0.8):
		edit.Text = " "
	}
	return edit
}

func addAfter(where place, words string) slip {
	return at(where, func(v victim, i int) []source.Edit { return one(source.Insert(v.Tokens[i].End, v.oneOf(words))) })
}

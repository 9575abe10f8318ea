package feature

import (
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/model"
	"cmend/internal/outline"
	"cmend/internal/syntax"
)

// view is a program seen from one error.
type view struct {
	*outline.Outline
	problem syntax.Problem
	window  []int
	unknown map[string]*evidence
	// The balance of the line that was last asked about.
	line, parens, brackets, quotes int
}

// Tokens describes the tokens of an error's window.
func Tokens(o *outline.Outline, problem syntax.Problem, window []int) model.Rows {
	return rows(tokenFeatures, &view{Outline: o, problem: problem, window: window, unknown: map[string]*evidence{}, line: -1}, window)
}

var tokenFeatures = []feature[*view]{
	{"kind", 128, func(v *view, i int) int { return int(v.Kind(i)) }},
	{"previous kind", 128, func(v *view, i int) int { return int(v.Kind(i - 1)) }},
	{"word", 64, func(v *view, i int) int { return words()[v.Word(i)] }},
	{"role", 16, (*view).role},
	{"declared type", 25, (*view).declaredType},
	{"operand type", 25, func(v *view, i int) int { return typeClass(v.Facts[i].Operand) }},
	{"context", 16, func(v *view, i int) int { return int(v.Facts[i].Context) }},
	{"starts", 4, func(v *view, i int) int { return bits(v.Facts[i].StartsStatement, v.Facts[i].StartsItem) }},
	{"occurrences", 7, (*view).occurrences},
	{"length", 5, func(v *view, i int) int { return bucket(len(v.Word(i)), 2, 3, 4, 7) }},
	{"spacing", 16, func(v *view, i int) int { return v.spacing(i) + 4*v.spacing(i+1) }},

	{"message", 64, func(v *view, _ int) int { return message(v.problem) }},
	{"error token", 128, func(v *view, _ int) int { return int(v.Kind(v.problem.Token)) }},
	{"errors", 4, func(v *view, _ int) int { return bucket(len(v.Errors), 2, 3, 6) }},
	{"distance", 33, (*view).distance},
	{"line distance", 7, func(v *view, i int) int { return signed(v.Places[i].Line-v.Places[v.problem.Token].Line, 3) }},
	{"error here", 64, (*view).errorHere},
	{"like the error", 8, func(v *view, i int) int {
		at := v.problem.Token
		return bits(v.Word(i) == v.Word(at), v.Places[at].Bracket == i || v.Places[at].Brace == i, v.Places[i].Bracket == v.Places[at].Bracket)
	}},

	{"partner", 10, (*view).partner},
	{"bracket depth", 5, func(v *view, i int) int { return v.Places[i].BracketDepth }},
	{"bracket owner", 8, (*view).bracketOwner},
	{"line parentheses", 5, func(v *view, i int) int { return signed(v.balance(i).parens, 2) }},
	{"line brackets and quotes", 9, func(v *view, i int) int { return signed(v.balance(i).brackets, 1) + 3*min(v.quotes, 2) }},
	{"arguments", 6, (*view).arguments},

	{"file braces", 7, func(v *view, _ int) int { return signed(v.OpenBraces, 3) }},
	{"brace depth", 6, func(v *view, i int) int { return v.Places[i].BraceDepth }},
	{"brace owner", 8, (*view).braceOwner},
	{"indent change", 6, func(v *view, i int) int { return v.indentAgainst(i, v.Line(i).First-1) }},
	{"indent against brace", 6, func(v *view, i int) int { return v.indentAgainst(i, v.braceHeader(i)) }},
	{"indent against sibling", 6, (*view).indentAgainstSibling},
	{"style", 8, func(v *view, _ int) int { return bits(v.Style.Indented, v.Style.DeclaresInFor, v.Style.BraceOnOwnLine) }},

	{"nearest own name", 9, func(v *view, i int) int { return v.evidence(i).nearestOwn }},
	{"nearest known word", 8, func(v *view, i int) int { return v.evidence(i).nearestKnown }},
	{"first use", 8, func(v *view, i int) int { return v.evidence(i).firstUse }},
	{"uses", 16, func(v *view, i int) int { return v.evidence(i).uses }},
	{"likely type", 25, func(v *view, i int) int { return v.evidence(i).likelyType }},
	{"declared elsewhere", 6, func(v *view, i int) int { return v.evidence(i).elsewhere }},
	{"unused names", 8, func(v *view, i int) int { return v.evidence(i).unused }},
	{"name edits", 64, applies("multiply", "split", "split as difference", "split as subscript", "hoist declaration", "declare earlier")},
	{"other edits", 128, applies("add include", "fix include", "fix define", "step loop", "brace before else", "compare throughout", "match prototype")},
	{"repeats", 9, (*view).repeats},
}

// applies tells the model where some rare edits can be made, which is most of what it needs to know of them.
func applies(names ...string) func(*view, int) int {
	var kinds []*edit.Kind
	for _, name := range names {
		kinds = append(kinds, edit.Named(name))
	}
	return func(v *view, i int) (value int) {
		for k, kind := range kinds {
			if kind.Make(v.Outline, i, "") != nil {
				value |= 1 << k
			}
		}
		return value
	}
}

// repeats says how many tokens before, and after, a name shares with another use of it. A slip stands out by sharing few.
func (v *view) repeats(i int) int {
	uses := v.Occurrences[v.Word(i)]
	left, right := 0, 0
	for _, use := range uses[:min(len(uses), maxUses)] {
		if use != i {
			left, right = max(left, v.shared(i, use, -1)), max(right, v.shared(i, use, 1))
		}
	}
	return left + 3*right
}

func (v *view) shared(a, b, direction int) (n int) {
	for n < 2 && v.Word(a+direction*(n+1)) == v.Word(b+direction*(n+1)) {
		n++
	}
	return n
}

func (v *view) role(i int) int {
	if fact := v.Facts[i]; fact.Role == syntax.Refers {
		return 8 + int(fact.Symbol.Class)
	}
	return int(v.Facts[i].Role)
}

func (v *view) declaredType(i int) int {
	switch symbol := v.Facts[i].Symbol; {
	case symbol == nil:
		return 0
	case symbol.Type.Kind == syntax.Function:
		return typeClass(symbol.Type.Elem)
	default:
		return typeClass(symbol.Type)
	}
}

func (v *view) occurrences(i int) int {
	if v.Kind(i) != syntax.Name {
		return 0
	}
	return bucket(len(v.Occurrences[v.Word(i)]), 1, 2, 3, 4, 6, 10)
}

// spacing is 0 for nothing before the token, 1 for blanks, 2 for a new line, and 3 for an empty line or a comment line.
func (v *view) spacing(i int) int {
	switch {
	case i == len(v.Tokens):
		return 3
	case !v.Tokens[i].StartsLine:
		return min(len(v.Gap(i)), 1)
	case strings.Count(v.Gap(i), v.Style.Newline) > 1:
		return 3
	}
	return 2
}

// distance counts places in the window, not tokens, as a skeleton leaves tokens out.
func (v *view) distance(i int) int {
	here, _ := slices.BinarySearch(v.window, i)
	at, _ := slices.BinarySearch(v.window, v.problem.Token)
	if here >= at {
		return bucket(here-at, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12)
	}
	return 10 + bucket(at-here, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 18, 21, 24, 28, 36, 48, 64, 80)
}

func (v *view) errorHere(i int) int {
	for _, problem := range v.Errors {
		if problem.Token == i {
			return message(problem)
		}
	}
	for _, problem := range v.Warnings {
		if problem.Token == i && (problem.Kind == syntax.NestedFunction || problem.Kind == syntax.ImplicitInt) {
			return 63 - bits(problem.Kind == syntax.NestedFunction)
		}
	}
	return 0
}

func (v *view) partner(i int) int {
	kind, partner := v.Kind(i), v.Places[i].Partner
	switch {
	case kind < syntax.LParen || kind > syntax.RBrace:
		return 0
	case partner == outline.None:
		return 1
	case v.Kind(min(i, partner))+1 != v.Kind(max(i, partner)):
		return 2
	case v.Places[partner].Line == v.Places[i].Line:
		return 3
	}
	return 4 + v.indentAgainst(max(i, partner), v.Header(min(i, partner)))
}

func (v *view) bracketOwner(i int) int {
	open := v.Places[i].Bracket
	switch owner := v.Kind(open - 1); {
	case open == outline.None:
		return 0
	case v.Kind(open) == syntax.LBracket:
		return 1
	case owner == syntax.KwFor:
		return 2
	case owner.IsKeyword():
		return 3
	case owner != syntax.Name:
		return 4
	case v.Word(open-1) == "scanf":
		return 5
	case v.Word(open-1) == "printf":
		return 6
	}
	return 7
}

func (v *view) balance(i int) *view {
	if v.line == v.Places[i].Line {
		return v
	}
	v.line, v.parens, v.brackets, v.quotes = v.Places[i].Line, 0, 0, 0
	for _, token := range v.Tokens[v.Line(i).First:v.Line(i).End] {
		switch token.Kind {
		case syntax.LParen:
			v.parens++
		case syntax.RParen:
			v.parens--
		case syntax.LBracket:
			v.brackets++
		case syntax.RBracket:
			v.brackets--
		case syntax.Quote:
			v.quotes = 1
		case syntax.Apostrophe:
			v.quotes = 2
		}
	}
	return v
}

// arguments compares how many arguments come up to this token with how many the call, or its format, wants.
func (v *view) arguments(i int) int {
	open, index := v.Argument(i)
	if open == outline.None {
		return 0
	}
	switch symbol := v.Facts[open-1].Symbol; {
	case v.Kind(open+1) == syntax.String:
		return 1 + signed(index-len(conversions(v.Word(open+1))), 2)
	case symbol != nil && symbol.Type.Prototyped && !symbol.Type.Variadic:
		return 1 + signed(index+1-len(symbol.Type.Parameters), 2)
	}
	return 0
}

func (v *view) braceHeader(i int) int {
	if brace := v.Places[i].Brace; brace != outline.None {
		return v.Header(brace)
	}
	return outline.None
}

func (v *view) braceOwner(i int) int {
	owners := []syntax.Kind{syntax.EOF, syntax.Name, syntax.KwIf, syntax.KwElse, syntax.KwFor, syntax.KwWhile, syntax.KwDo}
	if k := slices.Index(owners, v.Kind(v.braceHeader(i))); k >= 0 {
		return k
	}
	return len(owners)
}

// indentAgainst compares the indentation of two tokens' lines.
func (v *view) indentAgainst(i, other int) int {
	if other < 0 || v.Places[other].Line == v.Places[i].Line {
		return 0
	}
	return 1 + bucket(v.Line(i).Indent-v.Line(other).Indent, -4, 0, 1, 6)
}

// indentAgainstSibling compares a line with the first line of its block.
func (v *view) indentAgainstSibling(i int) int {
	if brace := v.Places[i].Brace; brace != outline.None {
		return v.indentAgainst(i, brace+1)
	}
	return 0
}

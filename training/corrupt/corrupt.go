// Package corrupt puts into correct programs the mistakes that students make.
package corrupt

import (
	"math/rand/v2"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// victim is a correct program about to get a mistake.
type victim struct {
	*outline.Outline
	random *rand.Rand
}

// slip returns the edits of one mistake, or nil if the program has no place for it.
type slip func(v victim) []source.Edit

// Corrupter draws mistakes from a fixed list and, if it has been shown any, from real ones.
type Corrupter struct {
	habits []habit
}

// habitShare is the share of mistakes that are copied from real ones.
const habitShare = 0.3

// Corrupt returns the program with up to count mistakes in it. It may still compile.
func (c *Corrupter) Corrupt(program *syntax.Program, count int, random *rand.Rand) string {
	v := victim{outline.New(program), random}
	var all []source.Edit
	for tries := 0; count > 0 && tries < 20; tries++ {
		var edits []source.Edit
		if len(c.habits) > 0 && random.Float64() < habitShare {
			edits = c.habits[random.IntN(len(c.habits))].apply(v)
		} else {
			edits = drawSlip(random)(v)
		}
		if len(edits) > 0 && !touches(all, edits) {
			all, count = append(all, edits...), count-1
		}
	}
	return source.Apply(program.Text, all)
}

func drawSlip(random *rand.Rand) slip {
	total := 0.0
	for _, s := range slips {
		total += s.weight
	}
	left := random.Float64() * total
	for _, s := range slips {
		if left -= s.weight; left < 0 {
			return s.slip
		}
	}
	return slips[0].slip
}

func touches(a, b []source.Edit) bool {
	for _, x := range a {
		for _, y := range b {
			if x.Start <= y.End && y.Start <= x.End {
				return true
			}
		}
	}
	return false
}

// pick returns a random token of the code that fits, or None.
func (v victim) pick(fits func(i int) bool) int {
	chosen, seen := outline.None, 0
	for i := range len(v.Tokens) - 1 {
		if !v.InDirective(i) && fits(i) {
			if seen++; v.random.IntN(seen) == 0 {
				chosen = i
			}
		}
	}
	return chosen
}

// oneOf returns one of the blank-separated words.
func (v victim) oneOf(words string) string {
	list := strings.Fields(words)
	return list[v.random.IntN(len(list))]
}

func (v victim) chance(p float64) bool { return v.random.Float64() < p }

// rewrite puts text in place of tokens first to last.
func (v victim) rewrite(first, last int, text string) source.Edit {
	return source.Edit{Span: source.Span{Start: v.Tokens[first].Start, End: v.Tokens[last].End}, Text: text}
}

// Flatten rewrites a program as tools that rebuild it from tokens do: a statement a line, no indentation, no
// comments, and a blank between all tokens. Students' code without layout has to be mended as well.
func Flatten(program *syntax.Program) string {
	o := outline.New(program)
	var out strings.Builder
	for i, token := range o.Tokens {
		switch {
		case i == 0:
		case token.StartsLine && (token.Kind != syntax.LBrace && token.Kind != syntax.RBrace || o.InDirective(i-1)):
			out.WriteByte('\n')
		case o.InDirective(i) && o.Gap(i) == "" && token.Kind != syntax.HeaderName:
		default:
			out.WriteByte(' ')
		}
		out.WriteString(token.Text)
	}
	return out.String()
}

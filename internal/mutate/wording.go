package mutate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cmend/internal/align"
	"cmend/internal/ast"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

const (
	maxWordings = 6    // new texts that are tried for one literal
	maxLiterals = 40   // literals that get any
	maxSearched = 4096 // bytes of an output that are searched for a literal's text
)

var (
	largeNumber = regexp.MustCompile(`\d{5}`)
	fraction    = regexp.MustCompile(`\d\.\d`)
	// printed matches what a conversion prints, by its letter. The rest print numbers.
	printed = map[byte]string{'c': `.`, 's': `.*`, 'x': ` *[0-9a-f]+`, 'X': ` *[0-9A-F]+`}
)

// template is a literal as texts with a conversion between each two.
type template struct {
	literal     *ast.Node
	isFormat    bool
	texts       []string // as they are printed
	conversions []string
	pattern     *regexp.Regexp // has a group for each text and each conversion
}

// wordings edits each literal as the difference between its output and the expected one suggests. Then it
// makes the likeliest edit of every literal at once, as one message is often wrong in every branch.
func (g *generator) wordings() {
	var best []Mutant
	literals := 0
	for n := range g.All() {
		if n.Kind != ast.Literal || literals == maxLiterals || g.weight(g.Line(n.First)) == 0 || !g.runsHere(n) {
			continue
		}
		t, ok := g.template(n)
		if !ok {
			continue
		}
		literals++
		for i, text := range g.suggestions(t) {
			kind := Wording
			if squeezeEscapes(text) == squeezeEscapes(g.Source(n)) {
				kind = Spacing
			}
			m := g.rewrite(kind, n, text, true)
			if g.add(m); i == 0 && m.swaps[0].at == n {
				best = append(best, m)
			}
		}
	}
	for _, parts := range [][]Mutant{best, slices.DeleteFunc(slices.Clone(best), func(m Mutant) bool { return m.Kind != Spacing })} {
		if len(parts) > 1 {
			g.add(g.together(parts))
		}
	}
}

var blankEscapes = strings.NewReplacer(`\n`, "", `\t`, "", " ", "")

func squeezeEscapes(literal string) string { return blankEscapes.Replace(literal) }

func (g *generator) template(n *ast.Node) (t template, ok bool) {
	callee := g.Callee(n.Parent)
	if !g.isPlainString(n) && (g.Op(n) != syntax.Character || !g.Prints(n.Parent)) || g.Reads(n.Parent) || len(g.Source(n)) > 400 {
		return t, false
	}
	text, err := strconv.Unquote(g.Source(n))
	if err != nil || strings.ToValidUTF8(text, "") != text {
		return t, false
	}
	t = template{literal: n, isFormat: callee == "printf" && n.Parent.Kids[1] == n || callee == "fprintf"}
	var pattern strings.Builder
	done := 0
	addText := func(end int) {
		piece := text[done:end]
		if t.isFormat {
			piece = strings.ReplaceAll(piece, "%%", "%")
		}
		t.texts = append(t.texts, piece)
		pattern.WriteString("(" + regexp.QuoteMeta(piece) + ")")
	}
	for _, at := range conversion.FindAllStringIndex(text, -1) {
		if letter := text[at[1]-1]; t.isFormat && letter != '%' {
			addText(at[0])
			shape, known := printed[letter]
			if !known {
				shape = ` *[-+]?(?:\d+(?:\.\d+)?(?:e[-+]\d+)?|nan|inf)`
			}
			pattern.WriteString("(" + shape + ")")
			t.conversions, done = append(t.conversions, text[at[0]:at[1]]), at[1]
		}
	}
	addText(len(text))
	t.pattern, err = regexp.Compile("(?s)" + pattern.String())
	return t, err == nil && text != ""
}

// suggestions are new spellings of a literal, those that the most tests suggest first.
func (g *generator) suggestions(t template) (texts []string) {
	votes := map[string]int{}
	for _, failure := range g.failures {
		var own []string
		for _, match := range g.matches(t, failure) {
			for _, edges := range [][2]bool{{false, true}, {true, true}, {true, false}, {false, false}} {
				if text, ok := g.respell(t, match, failure.Hunks, edges); ok && text != g.Source(t.literal) && !slices.Contains(own, text) {
					own = append(own, text)
				}
			}
		}
		for _, text := range own {
			if votes[text]++; votes[text] == 1 {
				texts = append(texts, text)
			}
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return votes[b] - votes[a] })
	return texts[:min(len(texts), maxWordings)]
}

// matches finds where a literal was printed. Each has the bounds, in the output, of the pattern and of its groups.
func (g *generator) matches(t template, failure Failure) (found [][]int) {
	const most = 24
	output := failure.Outcome.Stdout[:min(len(failure.Outcome.Stdout), maxSearched)]
	call := t.literal.Around(g.Prints)
	if call == nil {
		return t.pattern.FindAllStringSubmatchIndex(output, most)
	}
	for _, w := range failure.Outcome.Writes {
		if w.Line < g.Line(call.First) || w.Line > g.Line(call.Last) || w.End > len(output) || len(found) >= most {
			continue
		}
		for _, match := range t.pattern.FindAllStringSubmatchIndex(output[w.Start:w.End], most) {
			for i := range match {
				match[i] += w.Start
			}
			found = append(found, match)
		}
	}
	return found
}

// respell writes a literal so that one match of it prints what was expected. edges say whether what is missing
// just before it, and just after it, is taken to be its own.
func (g *generator) respell(t template, match []int, hunks []align.Hunk, edges [2]bool) (string, bool) {
	var out strings.Builder
	for i, text := range t.texts {
		start, end := match[4*i+2], match[4*i+3]
		var edits []source.Edit
		for _, h := range hunks {
			atStart, atEnd := h.End == match[0], h.Start == match[1]
			if start <= h.Start && h.End <= end && (h.Start < h.End || (!atStart || edges[0]) && (!atEnd || edges[1])) {
				edits = append(edits, source.Edit{Span: source.Span{Start: h.Start - start, End: h.End - start}, Text: h.Want})
			}
		}
		spelt, ok := spell(source.Apply(text, edits), t.isFormat)
		if out.WriteString(spelt); !ok {
			return "", false
		}
		if i < len(t.conversions) {
			out.WriteString(refit(t.conversions[i], source.Span{Start: end, End: match[4*i+5]}, hunks))
		}
	}
	if g.Op(t.literal) == syntax.Character {
		text := "'" + out.String() + "'"
		_, err := strconv.Unquote(text)
		return text, err == nil && out.Len() > 0
	}
	return `"` + out.String() + `"`, out.Len() > 0
}

// refit gives a conversion, which printed a span, the decimals of the number that was expected, and no unwanted padding.
func refit(old string, span source.Span, hunks []align.Hunk) string {
	parts := conversion.FindStringSubmatch(old)
	for _, h := range hunks {
		switch {
		case h.Start == h.End || h.Start < span.Start || h.End > span.End:
		case h.Want == "" && h.Start == span.Start && h.End < span.End:
			parts[1] = ""
		case strings.ContainsAny(parts[4], "fFg") && align.ClassOf(h.Want) == align.Number:
			_, decimals, _ := strings.Cut(h.Want, ".")
			if parts[4] = "f"; len(decimals) != 6 || parts[2] != "" {
				parts[2] = "." + strconv.Itoa(len(decimals))
			}
		}
	}
	return "%" + strings.Join(parts[1:], "")
}

var escapes = strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`, `"`, `\"`, `\`, `\\`, "??", `?\?`)

// spell writes text as the inside of a string literal. ok is false if it is long or cannot be seen.
func spell(text string, isFormat bool) (spelt string, ok bool) {
	if spelt = escapes.Replace(text); isFormat {
		spelt = strings.ReplaceAll(spelt, "%", "%%")
	}
	return spelt, len(spelt) <= 400 && !strings.ContainsFunc(spelt, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar })
}

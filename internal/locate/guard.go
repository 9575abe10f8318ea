package locate

import (
	"regexp"
	"slices"
	"strings"

	"cmend/internal/spelling"
	"cmend/internal/syntax"
)

// Tests can be passed by throwing the student's work away, or by printing what they expect. The guard refuses both.
const (
	maxDroppedAtOnce = 1
	maxDropped       = 3
	maxReplaced      = 5
	maxNewSigns      = 4
)

var (
	word      = regexp.MustCompile(`[\pL\d_]+`)
	digits    = regexp.MustCompile(`\d+`)
	typeWords = strings.Fields("void char short int long float double signed unsigned const")
	// unprinted matches what a literal spells and does not print as it stands: escapes and conversions.
	unprinted = regexp.MustCompile(`\\.|%[-+ #0-9.]*[hlLz]*(?:[a-zA-Z]|\[[^]]*\])`)
	piece     = regexp.MustCompile(`\pL+|\d|[^\s"']`)
)

// allows says whether the guard lets a patch go on from one program to the next.
func (o *Observation) allows(before, after string) bool {
	own, last, now := words(o.Code), words(before), words(after)
	return len(last)-len(now) <= maxDroppedAtOnce && len(own)-len(now) <= maxDropped &&
		len(slices.Compact(surplus(own, now))) <= maxReplaced && o.computes(after)
}

// words are what carries the student's logic: names, numbers, text and the keywords of control.
func words(code string) []string {
	return slices.DeleteFunc(word.FindAllString(code, -1), func(w string) bool { return slices.Contains(typeWords, w) })
}

// surplus is what a has more of than b, sorted.
func surplus(a, b []string) (more []string) {
	counts := map[string]int{}
	for _, text := range b {
		counts[text]++
	}
	for _, text := range a {
		if counts[text]--; counts[text] < 0 {
			more = append(more, text)
		}
	}
	slices.Sort(more)
	return more
}

// printable lists the words, digits and signs in a program's strings, and in the characters that it prints as they are.
func printable(code string) (pieces []string) {
	tokens := syntax.Lex(code)
	for i, token := range tokens {
		if token.Kind == syntax.String || token.Kind == syntax.Character && i >= 2 && strings.HasPrefix(tokens[i-2].Text, "putc") {
			pieces = append(pieces, piece.FindAllString(unprinted.ReplaceAllString(token.Text, " "), -1)...)
		}
	}
	return pieces
}

// computes says that a patched program has none of the tests' answers in its strings. It may gain no digit. A new
// word must be a typo mended, or part of a message: one that several tests expect, though their outputs differ.
func (o *Observation) computes(patched string) bool {
	own, now := printable(o.Code), printable(patched)
	gone, signs := surplus(own, now), 0
	outputs := map[string]bool{}
	for _, test := range o.Tests {
		outputs[strings.TrimSpace(test.Stdout)] = true
	}
	for _, added := range slices.Compact(surplus(now, own)) {
		switch {
		case '0' <= added[0] && added[0] <= '9':
			return false
		case !word.MatchString(added):
			signs++
		case slices.ContainsFunc(gone, func(old string) bool { return isTypo(old, added) }):
		case len(outputs) < 2 || o.inputsExpecting(added) < 2:
			return false
		}
	}
	if len(outputs) < 2 { // one answer may be drawn in signs, or be one number, which some constant will always give
		fudged := len(digits.FindAllString(o.Tests[0].Stdout, 2)) == 1 &&
			slices.ContainsFunc(surplus(words(patched), words(o.Code)), func(w string) bool { return '1' <= w[0] && w[0] <= '9' })
		return !fudged && len(slices.DeleteFunc(surplus(now, own), word.MatchString)) <= 1
	}
	return signs <= maxNewSigns
}

func isTypo(old, mended string) bool {
	old, mended = strings.ToLower(old), strings.ToLower(mended)
	return spelling.Distance(old, mended) <= min(len(mended)/3, 2)
}

// inputsExpecting counts the different inputs whose expected output has a word that is not in the input itself.
func (o *Observation) inputsExpecting(text string) int {
	inputs := map[string]bool{}
	for _, test := range o.Tests {
		if slices.Contains(piece.FindAllString(test.Stdout, -1), text) && !slices.Contains(piece.FindAllString(test.Stdin, -1), text) {
			inputs[test.Stdin] = true
		}
	}
	return len(inputs)
}

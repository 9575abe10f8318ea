package locate

import (
	"fmt"
	"slices"
	"strings"

	"cmend/internal/explain"
	"cmend/internal/mutate"
	"cmend/internal/outline"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/spectrum"
)

// teller puts the evidence about a line into words.
type teller struct {
	*Evidence
	stage  explain.Stage
	counts []spectrum.Count
}

func (e *Evidence) newTeller() teller {
	original := explain.Original{Text: e.Code, Lines: e.tree().Lines}
	return teller{e, explain.Stage{Outline: outline.New(e.tree().Program), Original: original}, e.Matrix().Counts()}
}

// sightings word the features that tie a line to the wrong output, the most direct first.
var sightings = []struct {
	feature  string
	least    float64
	sentence string
}{
	{"output/first-blank", 0.3, "The output first goes wrong where this line prints, in its spaces or line breaks."},
	{"output/first-missing", 0.3, "The output is right up to what this line prints, and then something is missing."},
	{"output/first-extra", 0.3, "This line prints something that the test does not expect."},
	{"output/first-value", 0.3, "This line prints the first wrong value."},
	{"output/first", 0.01, "The output first goes wrong where this line prints."},
	{"output/unwanted", 1, "No test expects the text that this line prints."},
	{"output/wrong", 0.01, "Some of what this line prints is wrong."},
	{"output/wanted", 0.01, "A failing test expects this line's text, and the line did not run."},
	{"crash/data", 0.3, "The line where the program stopped uses a value that depends on this one."},
	{"crash/control", 0.3, "This line has a say in whether the program gets to where it stopped."},
	{"slice/data", 0.2, "The first wrong value in the output depends on this line."},
	{"slice/wanted", 0.2, "This line has a say in why an expected text was not printed."},
	{"slice/control", 0.2, "This line has a say in whether, or how often, the wrong output is printed."},
}

func (t teller) explain(line *Line, features Features) {
	if crash := t.crash(); crash != nil && crash.Line == line.Line {
		if best := t.bestTrial(line.Line); best != nil && !best.Gap {
			line.Experiment = t.experiment(*best)
		}
		line.Reason = strings.TrimSpace(crash.Sentence + " " + t.warning(line.Line))
		return
	}
	var reasons []string
	if warning := t.warning(line.Line); warning != "" {
		reasons = append(reasons, warning)
	}
	for _, sighting := range sightings {
		if features[sighting.feature] >= sighting.least {
			reasons = append(reasons, sighting.sentence)
			break
		}
	}
	if best := t.bestTrial(line.Line); best != nil {
		line.Gap, line.Experiment = best.Gap && best.Lines[0] == line.Line, t.experiment(*best)
		switch {
		case line.Gap:
			reasons = append(reasons, "A statement may be missing after it.")
		case best.Gap:
			reasons = append(reasons, "A statement may be missing before it.")
		case len(reasons) < 2 && best.gain() > 0:
			reasons = append(reasons, "A small change here passes more tests.")
		case len(reasons) < 2:
			reasons = append(reasons, "A small change here brings the output closer.")
		}
	} else if features["output/first-missing"] > 0.5 && t.crash() == nil {
		line.Gap, reasons = true, append(reasons, "A statement may be missing after it.")
	}
	if column, counted := slices.BinarySearch(t.Executable, line.Line); reasons == nil && counted {
		reasons = append(reasons, t.ranIn(t.counts[column]))
	} else if reasons == nil {
		reasons = append(reasons, "Nothing in the tests points at this line itself.")
	}
	line.Reason = strings.Join(reasons, " ")
}

// warning is the checker's hint about a line, or else what the sandbox noted there in a failing run.
func (t teller) warning(line int) string {
	for _, warning := range t.tree().Warnings {
		if t.tree().Line(warning.Token) == line && !slices.Contains(harmless, string(warning.Kind)) {
			return explain.Problem(explain.Mistake{Stage: t.stage, Problem: warning}).Hint
		}
	}
	for _, result := range t.Results {
		for _, note := range result.Notes {
			if note.Line == line && note.Kind != run.Sandbox && !result.Passed {
				return note.Sentence
			}
		}
	}
	return ""
}

// bestTrial is the mutant of a line that did best, if any did well.
func (t teller) bestTrial(line int) (best *Trial) {
	for i, trial := range t.Trials {
		if slices.Contains(trial.Lines, line) && trial.advances() && !trial.Strays && (best == nil || trial.belief() > best.belief()) {
			best = &t.Trials[i]
		}
	}
	return best
}

// experiment is empty for a change that would be bad advice: one that prints the answer, or half helps by dropping work.
func (t teller) experiment(trial Trial) string {
	order := trial.Order
	switch {
	case trial.Kind == mutate.Told, trial.Kind.IsProbe() && !trial.passesAll(), !t.computes(source.Apply(t.Code, trial.Edits)):
		return ""
	case trial.Kind == mutate.Forced:
		order = "make this condition always " + map[bool]string{true: "false", false: "true"}[strings.HasSuffix(order, "0`")]
	}
	outcome := "the output gets closer to what is expected"
	switch gained := trial.gained(); {
	case trial.passesAll() && trial.Failing+trial.Passing == len(t.Tests):
		outcome = "every test passes"
	case trial.passesAll():
		outcome = fmt.Sprintf("all %d tests that it was tried on pass", trial.Failing+trial.Passing)
	case gained == 1:
		outcome = "1 failing test passes"
	case gained > 1:
		outcome = fmt.Sprintf("%d failing tests pass", gained)
	}
	if trial.Lost > 0 {
		outcome += fmt.Sprintf(", but %d that passed %s", trial.Lost, map[bool]string{true: "fails", false: "fail"}[trial.Lost == 1])
	}
	return "If you " + order + ", " + outcome + "."
}

func (o *Observation) ranIn(count spectrum.Count) string {
	failed := o.failed()
	sentence := fmt.Sprintf("It ran in %d of %d failing tests", count.Failed, failed)
	if passed := len(o.Results) - failed; passed > 0 {
		sentence += fmt.Sprintf(" and %d of %d passing ones", count.Passed, passed)
	}
	return sentence + "."
}

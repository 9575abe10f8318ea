package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/engine"
)

// lastLine says how the program stands, on whose word, and what to do next.
func lastLine(result outcome) string {
	sentences := append([]string{standing(result)}, nextSteps(result)...)
	return visible(strings.Join(sentences, " "))
}

func standing(result outcome) string {
	name, answer := result.name, result.answer
	if name == stdinName {
		name = "the program"
	}
	fixes := choose(len(answer.Fixes), "this fix", fmt.Sprintf("these %d fixes", len(answer.Fixes)))
	passes, fails := verdicts(answer.Checker)
	if result.file.UTF16 {
		passes += " once it is saved as UTF-8"
	}
	made := fmt.Sprintf("Made %s in %s", choose(len(result.made), "1 fix", fmt.Sprintf("%d fixes", len(result.made))), name)
	subject := strings.Replace(result.name, stdinName, "The program", 1)
	switch {
	case len(result.made) > 0 && result.passes:
		return fmt.Sprintf("%s, and it now %s.", made, passes)
	case len(result.made) > 0:
		return fmt.Sprintf("%s, but it still %s.", made, fails)
	case len(result.leftOut) > 0:
		return fmt.Sprintf("%s is unchanged, and %s.", name, fails)
	case answer.Status == engine.OK:
		return fmt.Sprintf("%s %s.", subject, passes)
	case result.withheld():
		return fmt.Sprintf("%s %s, and your course leaves the fixing to you.", subject, fails)
	case answer.Status == engine.Stuck && len(answer.Alternatives) > 0:
		return fmt.Sprintf("%s %s, and cmend found no fix that it believes in.", subject, fails)
	case answer.Status == engine.Stuck:
		return fmt.Sprintf("%s %s, and cmend found no fix.", subject, fails)
	case answer.Status == engine.Partial:
		return fmt.Sprintf("Even with %s, %s %s.", fixes, name, fails)
	}
	return fmt.Sprintf("With %s, %s %s.", fixes, name, passes)
}

// verdicts keeps the word "compile" for real compilers.
func verdicts(checker string) (passes, fails string) {
	if checker == "quick" {
		return "passes cmend's quick check", "fails cmend's quick check"
	}
	return "compiles with " + checker, "does not compile with " + checker
}

func nextSteps(result outcome) []string {
	var steps []string
	answer := result.answer
	switch {
	case result.trouble != nil:
		steps = append(steps, "The file could not be changed.")
	case len(result.leftOut) > 0:
		steps = append(steps, leftOutSentence(result.leftOut))
	case len(answer.Fixes) > 0 && len(result.made) == 0:
		steps = append(steps, howToApply(result))
	}
	switch {
	case len(answer.Errors) > 0 && len(result.made) > 0:
		steps = append(steps, "Run cmend again to see what is left.") // the lines above may have moved
	case len(answer.Errors) > 0 && len(answer.Fixes) > 0:
		steps = append(steps, fmt.Sprintf("Then look at line %d.", answer.Errors[0].Start.Line))
	case len(answer.Errors) > 0:
		steps = append(steps, fmt.Sprintf("Start at line %d.", answer.Errors[0].Start.Line))
	case result.passes && len(answer.Warnings) > 0:
		steps = append(steps, fmt.Sprintf("Read the %s above before you run it.", choose(len(answer.Warnings), "warning", "warnings")))
	case result.passes && answer.Checker == "quick":
		steps = append(steps, "Leave out --quick to ask a real compiler.")
	case result.passes:
		steps = append(steps, "Now test that it does what you meant.")
	}
	return steps
}

func howToApply(result outcome) string {
	fixes := result.answer.Fixes
	unsure := slices.DeleteFunc(slices.Clone(fixes), func(fix engine.Finding) bool { return fix.Sure })
	step, flags := fmt.Sprintf("Make the %s yourself", choose(len(fixes), "change", "changes")), "--write"
	if len(unsure) > 0 {
		step = fmt.Sprintf("Check that the %s what you meant; then m%s", choose(len(unsure), "unsure fix is", "unsure fixes are"), step[1:])
		flags += " --unsure"
	}
	if result.name == stdinName || result.noWrite {
		return step + "."
	}
	return fmt.Sprintf("%s, or run again with %s.", step, flags)
}

func leftOutSentence(fixes []engine.Finding) string {
	var lines []string
	for _, fix := range fixes {
		lines = append(lines, strconv.Itoa(fix.Start.Line))
	}
	lines = slices.Compact(lines)
	where := choose(len(lines), "line ", "lines ") + strings.Join(lines, ", ")
	return fmt.Sprintf(choose(len(fixes),
		"Left out the unsure fix on %s; if it is what you meant, add --unsure.",
		"Left out the unsure fixes on %s; if they are what you meant, add --unsure."), where)
}

func choose(count int, one, several string) string {
	return either(count == 1, one, several)
}

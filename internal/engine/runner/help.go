package runner

import (
	"slices"

	"cmend/internal/locate"
	"cmend/internal/run"
	"cmend/internal/source"
)

// Stopped is the kind of every crash at the step where its own kind would give too much away.
const Stopped run.CrashKind = "stopped"

// withhold takes from an answer all that is beyond its step of help. What was seen is a hint; what a change to a
// line did, and the patch, are the fix.
func withhold(answer LocateAnswer) LocateAnswer {
	if answer.Help == source.HelpFix {
		return answer
	}
	answer.Patch, answer.Changes = "", []Change{}
	for i, suspect := range answer.Suspects {
		limited := locate.Line{Line: suspect.Line, Score: suspect.Score}
		if answer.Help != source.HelpLine {
			limited.Gap, limited.Reason = suspect.Gap, suspect.Reason
		}
		answer.Suspects[i] = limited
	}
	for i, test := range answer.Tests {
		answer.Tests[i].Outcome = Withhold(test.Outcome, answer.Help)
	}
	return answer
}

// Withhold leaves, at the first step of help, only the line of a crash and what is the sandbox's fault.
func Withhold(outcome run.Outcome, help source.Help) run.Outcome {
	if help != source.HelpLine {
		return outcome
	}
	if crash := outcome.Crash; crash != nil && crash.Kind != run.Unsupported {
		outcome.Crash = &run.Crash{Kind: Stopped, Line: crash.Line, Sentence: "The program was stopped here.", Values: []run.Value{}}
	}
	outcome.Notes = slices.DeleteFunc(slices.Clone(outcome.Notes), func(note run.Note) bool { return note.Kind != run.Sandbox })
	return outcome
}

package locate

import (
	"cmend/internal/run"
	"cmend/internal/source"
)

// Result is the answer for one program. Its lists are never nil.
type Result struct {
	// Tests are in the order of the request.
	Tests []Test `json:"tests"`
	// Lines are the most suspicious first. There are none if every test passes, unless that is only because
	// variables without a value happen to start at 0.
	Lines []Line `json:"lines"`
	Patch *Patch `json:"patch,omitempty"`
	// Notes say, in whole sentences, what the method could not know or did not try. They give no fix away.
	Notes []string `json:"notes"`
}

// Test is how the student's program did on one test.
type Test struct {
	Name string `json:"name"`
	run.Result
}

// Line is a suspect.
type Line struct {
	// Line counts from 1.
	Line int `json:"line"`
	// Score is from 0 to 1, and never rises down the list.
	Score float64 `json:"score"`
	// Gap says that a statement seems to be missing after this line.
	Gap bool `json:"gap"`
	// Reason says what was seen, and gives no fix away.
	Reason string `json:"reason"`
	// Experiment says what a change to the line did to the tests, and so may give the fix away. It may be empty.
	Experiment string `json:"experiment"`
}

// Patch is a program that was built afresh and passed every test. That does not make it correct.
type Patch struct {
	Code string `json:"code"`
	// Changes turn the student's code into Code. There are three at most, and their edits do not overlap.
	Changes []Change `json:"changes"`
	// Passes is the number of tests.
	Passes int `json:"passes"`
}

// Change is one step of a patch.
type Change struct {
	Line int `json:"line"`
	// Sentence is an instruction, such as "Change `<` to `<=`."
	Sentence string `json:"sentence"`
	// Edits are in bytes of the student's code. A move or a pair of braces takes more than one.
	Edits []source.Edit `json:"-"`
}

package runner

import (
	"cmend/internal/engine"
	"cmend/internal/locate"
	"cmend/internal/run"
	"cmend/internal/source"
)

// Status says what became of a program.
type Status string

// The values of Status.
const (
	Ran            Status = "ran"              // Run only: it ran, perhaps into a crash
	Passes         Status = "passes"           // Locate only: it passes every test, after Fix if there is one
	Fails          Status = "fails"            // Locate only
	DoesNotCompile Status = "does-not-compile" // Fix says why
	CannotRun      Status = "cannot-run"       // it compiles, and Message says why there is nothing to run
)

// Verdict is what both answers start with.
type Verdict struct {
	Status  Status      `json:"status"`
	Help    source.Help `json:"help"`
	Message string      `json:"message,omitempty"`
	// Fix is there if the request's code does not compile.
	Fix *engine.Answer `json:"fix,omitempty"`
}

// RunAnswer is the JSON of one run.
type RunAnswer struct {
	Verdict
	Outcome *run.Outcome `json:"outcome,omitempty"`
}

// LocateAnswer is the JSON that the terminal, the server and the page share. Its lists are never null.
// Every line and place is one of the request's code, even if Fix's code is what ran.
type LocateAnswer struct {
	Verdict
	// Tests are in the order of the request. Long outputs are cut to ShownOutput.
	Tests []locate.Test `json:"tests"`
	// Lines are the numbers of Suspects, most suspicious first.
	Lines    []int         `json:"lines"`
	Suspects []locate.Line `json:"suspects"`
	// Patch is the whole program with Fix's fixes and Changes made. It passes every test.
	Patch   string   `json:"patch,omitempty"`
	Changes []Change `json:"changes"`
	Notes   []string `json:"notes"`
}

// Change is one step of a patch.
type Change struct {
	Line     int    `json:"line"`
	Sentence string `json:"sentence"`
	// Edits are empty if they touch what a fix wrote.
	Edits []engine.Edit `json:"edits"`
}

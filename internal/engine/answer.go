package engine

import (
	"slices"

	"cmend/internal/source"
)

// Status says how far a repair got.
type Status string

// The values of Status.
const (
	OK      Status = "ok"      // the program passes the checker as it is
	Fixed   Status = "fixed"   // Code passes the checker
	Partial Status = "partial" // some mistakes are fixed, and Errors holds the rest
	Stuck   Status = "stuck"   // nothing is fixed
)

// Answer is the JSON that the terminal, the server and the page share. Its lists are never null.
// Every place in it is a place in the request's code.
type Answer struct {
	Status Status `json:"status"`
	// Code is the program with every one of Fixes made.
	Code string `json:"code"`
	// Sure says that the program passes and that cmend vouches for Code.
	Sure bool `json:"sure"`
	// Alternatives are up to four other whole programs that pass the checker, the likeliest first.
	Alternatives []string `json:"alternatives"`
	// Checker judged Code: "quick", "clang", or the name given to --cc.
	Checker string `json:"checker"`
	// Help is the course's furthest step. Below "fix" nothing is fixed, and Errors holds every mistake.
	Help source.Help `json:"help"`
	// Fixes are in the order of their edits. Those do not overlap, so any subset can be applied.
	Fixes []Finding `json:"fixes"`
	// Errors are what is still wrong with Code. They have no edits.
	Errors []Finding `json:"errors"`
	// Warnings do not stop the program from compiling. Their edits are offered and not applied.
	Warnings []Finding `json:"warnings"`

	withheld []string // the kinds of the findings that Help hides
}

// Kinds lists each kind that was found once. It is for the instructor, so it has those that Help hides too.
func (a Answer) Kinds() []string {
	kinds := slices.Clone(a.withheld)
	for _, finding := range slices.Concat(a.Fixes, a.Errors, a.Warnings) {
		if finding.Kind != SomeMistake && finding.Kind != SomeWarning {
			kinds = append(kinds, finding.Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Place is a position in the request's code.
type Place struct {
	Line   int `json:"line"`   // from 1
	Column int `json:"column"` // from 1, in UTF-16 units
	Byte   int `json:"byte"`   // from 0
}

// Finding is one mistake. In its texts, code stands between backquotes. A text is empty if there is nothing to
// say, or if it is beyond the course's step of help.
type Finding struct {
	// Kind is a code of the catalogue, such as "missing-semicolon".
	Kind string `json:"kind"`
	// Start and End are where the mistake is. The edits may be elsewhere, as a missing declaration is.
	Start Place `json:"start"`
	End   Place `json:"end"`
	// Message says what is wrong, in one plain sentence. It is never empty.
	Message string `json:"message"`
	// Hint points the way without saying what is wrong.
	Hint string `json:"hint"`
	// Why says why C wants it otherwise.
	Why string `json:"why"`
	// Change says what Edits do or, without any, what to try.
	Change string `json:"change"`
	// Sure says that cmend vouches for Edits.
	Sure  bool   `json:"sure"`
	Edits []Edit `json:"edits"`
	// Question asks, of a fix that is not sure, whether it or one of Choices was meant.
	Question string `json:"question"`
	// Choices are the other likely fixes for the same mistake, the likeliest first.
	Choices []Choice `json:"choices"`
	// Attention is only there if the request asked for it, and a network chose the fix.
	Attention []Glance `json:"attention,omitempty"`
}

// Choice is a fix to make in place of a finding's own.
type Choice struct {
	Kind   string `json:"kind"`
	Change string `json:"change"`
	// Edits are empty if they depend on another fix. Otherwise they overlap those of no other fix.
	Edits []Edit `json:"edits"`
}

// Edit replaces the code from Start up to End with Text.
type Edit struct {
	Start Place  `json:"start"`
	End   Place  `json:"end"`
	Text  string `json:"text"`
}

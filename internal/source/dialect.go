package source

import "strings"

// Standards are the values of Dialect.Standard, spelt as gcc's -std spells them.
var Standards = []string{"c89", "c99", "c11", "c17", "gnu89", "gnu99", "gnu11", "gnu17"}

// Help is a step of help.
type Help string

// The values of Help.
const (
	HelpLine        Help = "line"
	HelpHint        Help = "hint"
	HelpExplanation Help = "explanation"
	HelpFix         Help = "fix"
)

// HelpSteps are in order: each gives more away than the last.
var HelpSteps = []Help{HelpLine, HelpHint, HelpExplanation, HelpFix}

// Dialect is what a course means by "compiles". Its zero value is C99 with no headers of the course's own.
type Dialect struct {
	// Standard is one of Standards, or empty for C99.
	Standard string `json:"standard,omitempty"`
	// WarningsAsErrors makes errors of cmend's own warnings, whichever checker judges.
	WarningsAsErrors bool `json:"warnings_as_errors,omitempty"`
	// Headers holds the text of the course's headers, by the name that #include gives them.
	// What they declare counts as defined in another file.
	Headers map[string]string `json:"headers,omitempty"`
	// Help is the furthest step of help that a student gets, or empty for all of them. No checker reads it;
	// it is here to go wherever the rest of the course file goes.
	Help Help `json:"help,omitempty"`
}

// Std is the standard's name, with the default filled in.
func (d Dialect) Std() string {
	if d.Standard == "" {
		return "c99"
	}
	return d.Standard
}

// GNU says whether the library's headers also declare their POSIX and BSD names, such as M_PI.
func (d Dialect) GNU() bool {
	return strings.HasPrefix(d.Standard, "gnu")
}

// Year is the last two digits of the standard's year.
func (d Dialect) Year() string {
	return strings.TrimLeft(d.Std(), "cgnu")
}

package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// Every check is handed all the headers, so each source of them is bounded.
const (
	MaxHeaders     = 256
	MaxHeaderBytes = 4 << 20 // all of them together
)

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

// Amend returns d with the fields of a dialect in JSON, which comes from the network. Its headers are added to d's,
// and its help can only lower d's.
func (d Dialect) Amend(fields []byte) (Dialect, error) {
	if len(fields) == 0 {
		return d, nil
	}
	next := Dialect{Standard: d.Standard, WarningsAsErrors: d.WarningsAsErrors}
	if json.Unmarshal(fields, &next) != nil {
		return d, errors.New(`the course must be JSON like {"standard": "c11", "help": "hint", "headers": {"course.h": "..."}}`)
	}
	if !slices.Contains(Standards, next.Std()) {
		return d, fmt.Errorf("the course's standard must be one of %s", strings.Join(Standards, ", "))
	}
	switch asked := slices.Index(HelpSteps, next.Help); {
	case next.Help != "" && asked < 0:
		return d, fmt.Errorf("the course's help must be one of %q", HelpSteps)
	case next.Help == "" || d.Help != "" && asked > slices.Index(HelpSteps, d.Help):
		next.Help = d.Help
	}
	if err := checkHeaders(next.Headers); err != nil {
		return d, err
	}
	added := next.Headers
	if next.Headers = d.Headers; len(added) > 0 {
		next.Headers = map[string]string{}
		maps.Copy(next.Headers, d.Headers)
		maps.Copy(next.Headers, added)
	}
	return next, nil
}

// checkHeaders allows only plain names, as an installed compiler is given each header in a file of that name.
func checkHeaders(headers map[string]string) error {
	size := 0
	for name, text := range headers {
		if !fs.ValidPath(name) || !strings.HasSuffix(name, ".h") || len(name) > 200 || strings.ContainsAny(name, "\\:\x00") {
			return fmt.Errorf("the course's header %.60q must have a name like course.h or ds/list.h", name)
		}
		size += len(text)
	}
	if len(headers) > MaxHeaders || size > MaxHeaderBytes {
		return fmt.Errorf("the course has too many headers; cmend reads %d at most, %d MB in all", MaxHeaders, MaxHeaderBytes>>20)
	}
	return nil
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

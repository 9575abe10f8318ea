package engine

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
	// Fixes are in the order of the text. Their edits do not overlap, so any subset can be applied.
	Fixes []Finding `json:"fixes"`
	// Errors are what is still wrong with Code. They have no edits.
	Errors []Finding `json:"errors"`
	// Warnings do not stop the program from compiling. Their edits are offered and not applied.
	Warnings []Finding `json:"warnings"`
}

// Place is a position in the request's code.
type Place struct {
	Line   int `json:"line"`   // from 1
	Column int `json:"column"` // from 1, in UTF-16 units
	Byte   int `json:"byte"`   // from 0
}

// Finding is one mistake.
type Finding struct {
	// Kind is a stable name, such as "missing-semicolon".
	Kind  string `json:"kind"`
	Start Place  `json:"start"`
	End   Place  `json:"end"`
	// Message is one plain sentence. Code in it stands between backquotes.
	Message string `json:"message"`
	// Sure says that cmend vouches for Edits.
	Sure  bool   `json:"sure"`
	Edits []Edit `json:"edits"`
}

// Edit replaces the code from Start up to End with Text.
type Edit struct {
	Start Place  `json:"start"`
	End   Place  `json:"end"`
	Text  string `json:"text"`
}

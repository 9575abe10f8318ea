package run

// Outcome is what one run did. Its lists are never nil.
type Outcome struct {
	// Stdout and Stderr hold what was printed, up to a crash if there was one.
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	// Exit is from 0 to 255. After a crash it is what a shell on Linux would show, such as 139.
	Exit  int    `json:"exit"`
	Crash *Crash `json:"crash,omitempty"`
	// Notes say where this run may differ from one on Linux.
	Notes []Note `json:"notes"`
	// Fuel is the steps taken: one for each turn of a loop, call, and use of an index or a pointer, and more for the library's work.
	Fuel int64 `json:"-"`
	// Waiting says that an Interactive run needs more input.
	Waiting bool `json:"-"`
	// Consumed is the bytes of the standard input that were read.
	Consumed int `json:"-"`
	// Counts says how often each line ran, by its number; Counts[0] is unused. It needs BuildOptions.Coverage.
	Counts []int64 `json:"-"`
	// Writes divide Stdout, in order, by the line that printed it.
	Writes []Write `json:"-"`
}

// Write says that the call on a line printed Stdout[Start:End].
type Write struct {
	Start, End, Line int
	// Column is the call's, in bytes from 1.
	Column int
}

// LineOf returns the line that printed the byte of Stdout at offset, or 0 if there is no such byte.
func (o Outcome) LineOf(offset int) int {
	for _, w := range o.Writes {
		if w.Start <= offset && offset < w.End {
			return w.Line
		}
	}
	return 0
}

// Crash is why a run was stopped.
type Crash struct {
	Kind CrashKind `json:"kind"`
	// Line counts from 1, and is 0 if it is not known.
	Line int `json:"line"`
	// Sentence is for the student. It holds the values, and not Line.
	Sentence string  `json:"sentence"`
	Values   []Value `json:"values"`
}

// Value is a number that a crash involves, such as "index" or "size".
type Value struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

// CrashKind is a reason to stop a run.
type CrashKind string

// The kinds of crash. Unsupported is the sandbox's fault, not the program's.
const (
	EndlessLoop    CrashKind = "endless-loop"
	Recursion      CrashKind = "runaway-recursion"
	StackOverflow  CrashKind = "stack-overflow"
	OutputFlood    CrashKind = "output-flood"
	OutOfMemory    CrashKind = "out-of-memory"
	OutOfBounds    CrashKind = "out-of-bounds"
	NullPointer    CrashKind = "null-pointer"
	BadPointer     CrashKind = "bad-pointer"
	BadFree        CrashKind = "bad-free"
	DivisionByZero CrashKind = "division-by-zero"
	Aborted        CrashKind = "aborted"
	Unsupported    CrashKind = "unsupported"
)

// Note is something that may make the program behave otherwise on Linux.
type Note struct {
	Kind NoteKind `json:"kind"`
	// Line is 0 for a note on the whole run.
	Line     int    `json:"line"`
	Sentence string `json:"sentence"`
}

// NoteKind says whose doing a note is.
type NoteKind string

// The kinds of note. All but Sandbox are mistakes in the program whose effect is a matter of luck.
const (
	Sandbox   NoteKind = "sandbox"       // the sandbox is not like Linux here
	Unset     NoteKind = "unset"         // a variable was read before it had a value; needs BuildOptions.Coverage
	Tolerated NoteKind = "out-of-bounds" // the run went outside an array, and still passed its test
	Format    NoteKind = "format"        // printf or scanf got an argument of the wrong type, or too few
)

// Test is an input and the output that it should give.
type Test struct {
	Name   string `json:"name"`
	Stdin  string `json:"stdin"`
	Stdout string `json:"stdout"`
}

// Result is the outcome of a test.
type Result struct {
	Outcome
	// Passed says that the output is right and nothing crashed. The exit code does not count.
	Passed bool `json:"passed"`
	// Difference is nil if the output is right.
	Difference *Difference `json:"difference,omitempty"`
}

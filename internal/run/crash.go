package run

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"cmend/internal/run/ir"
)

// exitCodes are 128 plus the signal that would end such a run on Linux.
var exitCodes = map[CrashKind]int{
	EndlessLoop: 137, OutputFlood: 137, OutOfMemory: 137, Unsupported: 132, Aborted: 134, BadFree: 134, DivisionByZero: 136,
	Recursion: 139, StackOverflow: 139, OutOfBounds: 139, NullPointer: 139, BadPointer: 139,
}

// deep is a number of open calls that marks a recursion as the reason for a full stack.
const deep = 100

func newCrash(kind CrashKind, line int, format string, args ...any) *Crash {
	return &Crash{kind, line, fmt.Sprintf(format, args...), []Value{}}
}

func (c *Crash) with(name string, value int64) *Crash {
	c.Values = append(c.Values, Value{name, value})
	return c
}

func (p *Program) crash(r report, s settings) *Crash {
	line, a, b := lineOf(r.Place), r.Values[0], r.Values[1]
	switch r.Reason {
	case noFuel, flood:
		return endless(r, s)
	case noTime:
		return newCrash(EndlessLoop, 0, "The program was still running when its time was up.")
	case overflow, hostOverflow, badLength:
		return p.fullStack(r)
	case noMemory, tooMuchData:
		return p.fullMemory(r, s)
	case stray:
		return p.strayed(r)
	case badIndex:
		return outside(line, p.describe(p.lowered.Sites[ir.Place(r.Place)].Name, "an array"), a, b, " in that dimension")
	case badFree:
		return wrongFree(line, a, b)
	case division:
		if r.Values[2] == 0 {
			return newCrash(DivisionByZero, line, "This line divides by zero.").with("divisor", 0)
		}
		if b != 0 {
			return newCrash(DivisionByZero, line, "This line divides %d by -1, and the result does not fit.", a).
				with("dividend", a).with("divisor", b)
		}
		return newCrash(DivisionByZero, line, "This line divides %d by zero.", a).with("dividend", a).with("divisor", 0)
	case aborted:
		if len(r.message) > 0 {
			return newCrash(Aborted, line, "The assertion `%s` is false.", strings.ToValidUTF8(string(r.message), "?"))
		}
		return newCrash(Aborted, line, "The program called `abort`.")
	case lacking:
		if a >= 0 && a < int64(len(p.lowered.Lacks)) {
			return newCrash(Unsupported, line, "This line uses %s. That is no mistake of yours: run the program on Linux.", p.lowered.Lacks[a])
		}
	case noAmpersand:
		return newCrash(BadPointer, line, "`scanf` needs the address of each variable, but argument %d after the format is a value. "+
			"Is an `&` missing?", a).with("argument", a)
	case noString:
		return newCrash(BadPointer, line, "`%%s` needs a string, but it was given a number or a single character.").with("value", a)
	case badFile:
		if a == 0 {
			return newCrash(NullPointer, line, "This line uses a file that is NULL. `fopen` returns NULL when it cannot open a file.")
		}
		return newCrash(BadPointer, line, "This line uses a file that is not open.")
	}
	return newCrash(BadPointer, line, "This line uses a pointer that points to nothing valid. Was it given a value?")
}

// endless blames the outermost loop that still turned at the end, unless calls were piling up.
func endless(r report, s settings) *Crash {
	loop, depthBefore := r.Values[0], r.Values[1]
	steps, when := s.Fuel, "after "+count(s.Fuel)+" steps"
	if timeWasUp := r.Values[2] != 0; timeWasUp {
		steps, when = r.Fuel, "when the program's time was up"
	}
	var c *Crash
	switch {
	case r.Depth > deep && r.Depth > depthBefore && (loop == 0 || r.Depth > 10*deep):
		return runaway(r)
	case r.Reason == flood:
		c = newCrash(OutputFlood, lineOf(cmp.Or(loop, r.Place)), "The program was stopped after it had printed %s", size(s.Output))
		if loop != 0 {
			c.Sentence += fmt.Sprintf(": this loop keeps printing, on line %d", lineOf(r.Place))
		}
		c.with("bytes", s.Output).with("printing_line", int64(lineOf(r.Place))).Sentence += "."
	case loop == 0 && r.Depth > 0:
		c = newCrash(Recursion, lineOf(r.Call), "This recursion was still going %s.", when).with("steps", steps)
	default:
		c = newCrash(EndlessLoop, lineOf(cmp.Or(loop, r.Place)), "This loop was still going %s, so it probably never ends.", when).
			with("steps", steps)
	}
	if r.ReadsAtEnd > 10 {
		c.with("reads_at_end", r.ReadsAtEnd).Sentence += " It keeps reading although the input has ended."
	}
	return c
}

func runaway(r report) *Crash {
	return newCrash(Recursion, lineOf(r.Call), "This call keeps calling: %s calls were open, and still none ended the recursion.",
		count(r.Depth)).with("depth", r.Depth)
}

func (p *Program) fullStack(r report) *Crash {
	line, a := lineOf(r.Place), r.Values[0]
	if r.Reason == badLength && (a < 0 || a >= 1<<31) {
		if a < 1<<32 {
			a = int64(int32(a)) // clang takes an int for unsigned here
		}
		return newCrash(StackOverflow, line, "This array cannot have %s elements.", count(a)).with("size", a)
	}
	const advice = "which does not fit in the %s that local variables share. Make it smaller, or global."
	switch o := p.object(a); {
	case r.Depth > deep || r.Reason == hostOverflow:
		return runaway(r)
	case r.Reason == badLength:
		return newCrash(StackOverflow, line, "This array has %s elements, "+advice, count(a), size(Stack)).with("size", a)
	case r.Depth > 1 && o.Size < Stack/4:
		return runaway(r)
	default:
		return newCrash(StackOverflow, cmp.Or(p.firstUse(p.spelling(o.Name), line), line), "%s takes %s, "+advice,
			p.describe(o.Name, "An array"), size(o.Size), size(Stack)).with("bytes", o.Size)
	}
}

func (p *Program) fullMemory(r report, s settings) *Crash {
	line, asked, used, limit := lineOf(r.Place), r.Values[0], r.Values[1], s.Memory+p.lowered.DataSize
	switch {
	case r.Reason == tooMuchData:
		largest := p.object(-1)
		for _, o := range p.lowered.Objects {
			if o.Global && o.Size > largest.Size {
				largest = o
			}
		}
		return newCrash(OutOfMemory, p.firstUse(p.spelling(largest.Name), 0), "%s takes %s, and the sandbox has %s for a whole program.",
			p.describe(largest.Name, "An array"), size(largest.Size), size(limit)).with("bytes", largest.Size).with("limit", limit)
	case used < 0:
		return newCrash(OutOfMemory, line, "This line makes a file larger than %s, the most that the sandbox allows.", size(s.Memory/8)).
			with("bytes", asked)
	}
	return newCrash(OutOfMemory, line, "The memory ran out: this line asks for %s, with %s of the sandbox's %s in use.",
		size(asked), size(used), size(limit)).with("bytes", asked).with("in_use", used).with("limit", limit)
}

// count writes a number with commas.
func count(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func size(bytes int64) string {
	switch {
	case bytes >= 1<<20:
		return count((bytes+1<<19)>>20) + " MiB"
	case bytes == 1:
		return "1 byte"
	}
	return count(bytes) + " bytes"
}

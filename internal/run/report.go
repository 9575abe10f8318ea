package run

import (
	"encoding/binary"
	"fmt"
	"slices"

	"cmend/internal/run/ir"
)

// Why a run ended: enum reason in libc/runtime.h, and then two of our own.
const (
	trapped = iota
	exited
	noFuel
	flood
	overflow
	hostOverflow
	noMemory
	stray
	badIndex
	badFree
	division
	aborted
	lacking
	badLength
	noAmpersand
	noString
	badFile
	waiting
	tooMuchData
	noTime
)

// enum remark in libc/runtime.h.
const (
	unsetRemark = iota
	wrongTypeRemark
	tooFewRemark
	clockRemark
	systemRemark
	noFileRemark
	zoneRemark
	environmentRemark
	signalRemark
	localeRemark
	wideRemark
)

// The top four bits of an object's tag, as in libc/runtime.h.
const (
	namedTag = 0xa + iota
	heapTag
	freedTag
	libraryTag
	goneTag

	tagRest = 1<<28 - 1
)

// ending is as in libc/guard.c. What Values hold depends on Reason.
type ending struct {
	Reason, Place int64
	Values        [5]int64
	// Depth counts the open calls of recursive functions, and Call is the place of the last.
	Fuel, Depth, Call, Consumed, ReadsAtEnd int64
}

// report is what the runtime says of a run. The program may have damaged it, so nothing in it is trusted.
type report struct {
	ending
	stdout, stderr, writes, notes, counters, message []byte
}

// readReport takes what it cannot read for a trap at an unknown place.
func readReport(bytes []byte) report {
	var r report
	n, err := binary.Decode(bytes, binary.LittleEndian, &r.ending)
	if err != nil {
		return report{}
	}
	for _, part := range []*[]byte{&r.stdout, &r.stderr, &r.writes, &r.notes, &r.counters, &r.message} {
		if bytes = bytes[n:]; len(bytes) < 4 || int64(word(bytes, 0)) > int64(len(bytes)-4) {
			return report{}
		}
		n = 4 + int(word(bytes, 0))
		*part = bytes[4:n]
	}
	return r
}

func word(bytes []byte, index int) uint32 {
	return binary.LittleEndian.Uint32(bytes[4*index:])
}

func lineOf(place int64) int {
	return ir.Place(place).Line()
}

func (p *Program) outcome(r report, s settings) Outcome {
	o := Outcome{
		Stdout: string(r.stdout[:min(int64(len(r.stdout)), s.Output)]), Stderr: string(r.stderr), Exit: int(r.Values[0] & 255),
		Fuel: r.Fuel, Consumed: int(r.Consumed), Notes: p.notes(r), Counts: []int64{}, Writes: make([]Write, 0, len(r.writes)/8),
	}
	if o.Waiting = r.Reason == waiting; r.Reason != exited && !o.Waiting {
		o.Crash = p.crash(r, s)
		o.Exit = exitCodes[o.Crash.Kind]
	}
	for i := range len(r.writes) / 8 {
		start, place := min(int(word(r.writes, 2*i)), len(o.Stdout)), ir.Place(word(r.writes, 2*i+1))
		if i > 0 {
			start = max(start, o.Writes[i-1].Start)
			o.Writes[i-1].End = start
		}
		o.Writes = append(o.Writes, Write{start, len(o.Stdout), place.Line(), place.Column()})
	}
	if p.coverage {
		o.Counts = make([]int64, p.lineCount+1)
		for i, line := range p.lowered.Counters[:min(len(p.lowered.Counters), len(r.counters)/4)] {
			o.Counts[line] = max(o.Counts[line], int64(word(r.counters, i)))
		}
	}
	return o
}

var unlikeLinux = map[uint32]string{
	clockRemark:       "The sandbox's clock is not real: every run starts at the same time.",
	systemRemark:      "The sandbox runs no other programs, so `system` did nothing.",
	noFileRemark:      "This file could not be opened, because the sandbox's folder starts empty.",
	zoneRemark:        "The sandbox's time zone is UTC, and yours may be another.",
	environmentRemark: "The sandbox has no environment variables, so `getenv` returned NULL.",
	signalRemark:      "The sandbox sends no signals, so this handler is never called.",
	localeRemark:      "The sandbox has only the C locale, so `setlocale` changed nothing.",
	wideRemark:        "The sandbox has no wide characters, so it took `%ls` for `%s` and `%lc` for `%c`.",
}

func (p *Program) notes(r report) []Note {
	notes := []Note{}
	add := func(kind NoteKind, place int64, format string, args ...any) {
		if note := (Note{kind, lineOf(place), fmt.Sprintf(format, args...)}); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for entry := range slices.Chunk(r.notes[:len(r.notes)/12*12], 12) {
		switch place, value := int64(word(entry, 1)), int64(word(entry, 2)); word(entry, 0) {
		case unsetRemark:
			if o := p.object(value); o.Name == "retval" {
				add(Unset, place, "The function ends here without `return`, so its result is a matter of luck.")
			} else {
				add(Unset, place, "%s is read before it has a value. On Linux it holds whatever was in memory before.",
					p.describe(o.Name, "A variable"))
			}
		case wrongTypeRemark:
			add(Format, place, "Value %d after the format does not have the type that the format asks for, "+
				"so what Linux prints may differ.", value)
		case tooFewRemark:
			add(Format, place, "The format asks for more values than the call gives, so what Linux does may differ.")
		default:
			if sentence, ok := unlikeLinux[word(entry, 0)]; ok {
				add(Sandbox, place, "%s", sentence)
			}
		}
	}
	if place := p.lowered.LongDouble; place != 0 {
		add(Sandbox, int64(place), "In the sandbox a `long double` has only the 16 digits of a `double`; on Linux it has 19.")
	}
	if f := p.replaced; f != nil {
		add(Sandbox, int64(f.Place), "The library has a function `%s` too. The sandbox calls yours, but gcc may use its own.", f.Name)
	}
	if r.Reason == hostOverflow {
		add(Sandbox, r.Call, "The sandbox stopped after %s open calls, sooner than Linux would. "+
			"A recursion that is deep but does end may work there.", count(r.Depth))
	}
	return notes
}

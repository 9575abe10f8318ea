package repair

import (
	"hash/fnv"
	"slices"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// state is a program that the search has reached and checked.
type state struct {
	program  *syntax.Program
	errors   []syntax.Problem
	parent   *state
	children []*state
	step     Step
	// cost is -log of the probability of all its steps.
	cost   float64
	stalls int // steps in a row that did not advance
	depth  int
	loss   loss

	habit     habit
	described *Option

	confirmed  bool
	difference *source.Diagnostic
}

func newState(program *syntax.Program) *state {
	s := &state{program: program, errors: program.Errors}
	if len(s.errors) == 0 {
		s.errors = promotedWarnings(program)
	}
	return s
}

// promotedWarnings returns the warnings that the course counts as errors.
func promotedWarnings(program *syntax.Program) []syntax.Problem {
	if !program.Dialect.WarningsAsErrors {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(program.Warnings), func(w syntax.Problem) bool { return !syntax.FailsStrictBuild(w.Kind) })
}

func (s *state) passes() bool { return len(s.errors) == 0 }

// stage orders errors as a build meets them: compiling, linking, then promoted warnings.
func stage(s *state) int {
	switch kind := s.errors[0].Kind; {
	case len(s.program.Errors) == 0:
		return 2
	case kind == source.Undefined || kind == syntax.MisspeltMain:
		return 1
	}
	return 0
}

// Advances says whether edits, which turned before into after, got past the first error.
func Advances(before, after *syntax.Program, edits []source.Edit) bool {
	return advances(newState(before), newState(after), edits)
}

func advances(before, after *state, edits []source.Edit) bool {
	switch {
	case after.passes():
		return true
	case stage(after) != stage(before):
		return stage(after) > stage(before)
	}
	old, now := before.errors[0], after.errors[0]
	at := before.program.Tokens[old.Token].Start
	moved := at
	for _, e := range edits {
		if e.Start <= at {
			moved += len(e.Text) - (min(e.End, at) - e.Start)
		}
	}
	if start := after.program.Tokens[now.Token].Start; start != moved {
		return start > moved
	}
	// At the same place: one of several missing braces, or the next of two errors, as in `f(x }`.
	if old.Kind == syntax.UnclosedBrace && now.Kind == old.Kind {
		return openBraces(after.program) < openBraces(before.program)
	}
	return old.Kind == now.Kind && old.Name != now.Name && len(after.errors) <= len(before.errors) ||
		old.Kind != syntax.UnclosedBrace && now.Kind == syntax.UnclosedBrace || len(after.errors) < len(before.errors)
}

func openBraces(program *syntax.Program) (open int) {
	for _, token := range program.Tokens {
		switch token.Kind {
		case syntax.LBrace:
			open++
		case syntax.RBrace:
			open--
		}
	}
	return open
}

// fingerprint is equal for programs with the same tokens.
func fingerprint(tokens []syntax.Token) uint64 {
	hash, buffer := fnv.New64a(), make([]byte, 0, 1024)
	for _, token := range tokens {
		if buffer = append(append(buffer, token.Text...), 0); len(buffer) > 900 {
			_, _ = hash.Write(buffer) // a hash never fails
			buffer = buffer[:0]
		}
	}
	_, _ = hash.Write(buffer)
	return hash.Sum64()
}

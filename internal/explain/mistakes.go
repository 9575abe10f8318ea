package explain

import (
	"cmp"
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/foreign"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Problem explains an error or a warning, with the change that its edits offer, if it has any.
func Problem(m Mistake) Note {
	s := newSite(m)
	if foreign.IsTurbo(m.Problem.Diagnostic) {
		return s.turboNote(foreign.TurboNames(m.Program))
	}
	return s.note(s.problemKey(), 0)
}

// Fix explains the steps of one fix, in the order in which they were made. edits are their sum, as edits of the original.
func Fix(steps []Mistake, edits []source.Edit) Note {
	var notes []Note
	var declared []string
	for _, step := range steps {
		s := newSite(step)
		notes = append(notes, s.note(s.fixKey(), 0))
		if step.Action == edit.Declare && step.Problem.Kind == syntax.Undeclared {
			declared = append(declared, step.Problem.Name)
		}
	}
	// The first step that has a diagnosis speaks for the rest.
	note := notes[max(slices.IndexFunc(notes, func(n Note) bool { return !CatchAll(n.Code) }), 0)]
	if len(steps) == 1 {
		return note
	}
	if len(declared) == len(steps) && len(edits) == 1 {
		const key = "undeclared/several"
		values := map[string]string{"names": quoteAll(declared), "new": quote(strings.TrimLeft(edits[0].Text, ", "))}
		value := func(placeholder string) string { return values[placeholder] }
		note = newNote(key, note.Span, value)
		note.Change, note.ask = fill(field(key, "change"), value), fill(field(key, "ask"), value)
		return note
	}
	original := steps[0].Original
	whole := original.rewrite(edits, original.line(note.Start))
	if note.Change = whole.sentence(); !whole.vague {
		note.ask = whole.ask
	}
	return note
}

// Rival explains another fix for the mistake that chosen is about.
func Rival(m Mistake, chosen Note) Note {
	s := newSite(m)
	return s.note(s.fixKey(), m.Original.line(chosen.Start))
}

// Code is the kind of mistake that one step mends.
func Code(m Mistake) string {
	code, _, _ := strings.Cut(newSite(m).fixKey(), "/")
	return code
}

// note fills in an entry. home is the line that the student is reading about, or 0 for the note's own.
func (s site) note(key string, home int) Note {
	span := s.Problem.Span
	if len(s.Edits) > 0 && !s.aboutProblem(key) {
		span = s.span()
	}
	note := newNote(key, s.origin(span), s.value)
	if len(s.Edits) > 0 {
		plain := s.change(cmp.Or(home, s.Original.line(note.Start)))
		advice := when(plain.vague && slices.Contains(s.Warnings, s.Problem), note.Change)
		note.Change = cmp.Or(fill(field(key, "change"), s.value), advice, plain.sentence())
		note.ask, note.offer = cmp.Or(fill(field(key, "ask"), s.value), plain.ask), quote(s.new)
	}
	return note
}

// aboutProblem says whether an entry speaks of the place where the checker stopped, as opposed to that of the edit.
func (s site) aboutProblem(key string) bool {
	return key == s.problemKey() || key == "other-change" || key == "assignment-for-comparison" ||
		s.Action == edit.Declare || s.Action == edit.Include || s.Action == edit.Prototype
}

// problemKey is the entry for the problem itself: the variant for its name or its detail, if there is one.
func (s site) problemKey() string {
	problem := s.Problem
	variants := []string{problem.Detail, problem.Name}
	if problem.Detail != "" {
		variants = append(variants, "with-detail")
	}
	if problem.Name == "" {
		variants = append(variants, "no-name")
	}
	for _, variant := range variants {
		if key := string(problem.Kind) + "/" + variant; section(key) != "" {
			return key
		}
	}
	return string(problem.Kind)
}

// turboNote names all that the program takes from Turbo C, so that one note does for all.
func (s site) turboNote(names []string) Note {
	key := "turbo-c"
	switch header, several := s.Problem.Kind == syntax.MissingHeader, len(names) > 1; {
	case header && several:
		key += "/several"
	case several:
		key += "/functions"
	case !header:
		key += "/function"
	}
	return newNote(key, s.origin(s.Problem.Span), func(placeholder string) string {
		if placeholder == "names" {
			return quoteAll(names)
		}
		return s.value(placeholder)
	})
}

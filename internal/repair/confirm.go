package repair

import (
	"context"
	"slices"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// confirm puts the program as it came, and the best repairs, to the compiler in one batch. If it rejects them
// all, the search goes on from the compiler's errors.
func (s *search) confirm(ctx context.Context, compiler Compiler) error {
	asked := map[*state]bool{}
	for batches := 1; ; batches++ {
		var batch []*state
		best, _, others := s.offer()
		for _, st := range append([]*state{s.root, best}, others...) {
			if !asked[st] {
				asked[st], batch = true, append(batch, st)
			}
		}
		if len(batch) == 0 {
			return nil
		}
		passed := slices.Clone(s.repairs)
		if err := ask(ctx, compiler, batch); err != nil {
			return err
		}
		s.repairs = slices.DeleteFunc(s.repairs, func(st *state) bool { return !st.passes() })
		for _, st := range batch {
			switch wasRepair := slices.Contains(passed, st); {
			case st.passes() && !wasRepair:
				s.add(st)
			case !st.passes() && wasRepair:
				s.push(candidate{from: st, priority: promise(st)})
			}
		}
		if best, _, _ = s.offer(); asked[best] && (best.passes() || len(passed) == len(s.repairs)) {
			return nil
		}
		if batches >= s.budget.Batches {
			s.repairs = slices.DeleteFunc(s.repairs, func(st *state) bool { return !asked[st] })
			return nil
		}
		if err := s.run(ctx); err != nil {
			return err
		}
	}
}

// ask gives each state the compiler's verdict. Where both checkers reject a program, it keeps the quick
// checker's errors, which the model was trained on and which have plain words.
func ask(ctx context.Context, compiler Compiler, batch []*state) error {
	texts := make([]string, len(batch))
	for i, st := range batch {
		texts[i] = st.program.Text
	}
	verdicts, err := compiler.Check(ctx, texts, batch[0].program.Dialect)
	if err != nil {
		return err
	}
	for i, st := range batch {
		found, quick := verdicts[i], st.program.Errors
		st.confirmed = true
		switch {
		case len(found) == 0:
			// A compiler is not asked whether there is a main, so a misspelt one stands.
			if len(quick) == 0 || quick[0].Kind != syntax.MisspeltMain {
				st.errors = promotedWarnings(st.program)
			}
		case len(quick) > 0:
		case found[0].Kind == source.ClangOnly:
			st.confirmed, st.difference = false, &found[0]
		default:
			st.errors = nil
			for _, diagnostic := range found {
				st.errors = append(st.errors, syntax.Problem{Diagnostic: diagnostic, Token: st.program.TokenAt(diagnostic.Start)})
			}
		}
	}
	return nil
}

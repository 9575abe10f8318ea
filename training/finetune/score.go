package finetune

import (
	"context"
	"fmt"
	"math/rand/v2"

	"cmend/backend/trainer"
	"cmend/internal/engine"
	"cmend/internal/natural"
	"cmend/internal/outline"
	"cmend/training/corpus"
	"cmend/training/corrupt"
)

const (
	fewestScored = 20 // real mistakes; with fewer, made-up ones are scored
	mostScored   = 300
	madeUpEach   = 10 // the most mistakes that are made up in one program
)

// exam returns the pairs to score on, and a sentence that says what they are.
func exam(held []group, groups int) (pairs []corpus.Program, sentence string) {
	pairs, correct := sides(held)
	sentence = fmt.Sprintf("%d of %d students or tasks were held back, and both models ran the quick tier on ", len(held), groups)
	if len(pairs) >= fewestScored {
		pairs = spread(pairs, mostScored)
		return pairs, sentence + fmt.Sprintf("%d of their real mistakes.", len(pairs))
	}
	madeUp := makeUp(correct)
	return madeUp, sentence + fmt.Sprintf("%d made-up mistakes in their programs, as they have too few real ones with a fix (%d of the %d needed).",
		len(madeUp), len(pairs), fewestScored)
}

// makeUp puts one mistake at a time into correct programs.
func makeUp(correct []corpus.Program) (pairs []corpus.Program) {
	correct = spread(correct, mostScored)
	random, seen := rand.New(rand.NewPCG(0, 0)), map[string]bool{}
	for i := 0; i < madeUpEach*len(correct) && len(pairs) < mostScored; i++ {
		fixed := correct[i%len(correct)].Code
		if code := new(corrupt.Corrupter).Corrupt(check(fixed), 1, random); !seen[code] && len(check(code).Errors) > 0 {
			pairs, seen[code] = append(pairs, corpus.Program{Code: code, Fixed: fixed}), true
		}
	}
	return pairs
}

// score runs the quick tier on pairs. A repair is the same as the fix if it has its tokens, or its natural.Meaning.
func score(ctx context.Context, weights []byte, pairs []corpus.Program) (trainer.Score, error) {
	proposer, err := engine.LoadProposer(weights)
	if err != nil {
		return trainer.Score{}, err
	}
	meaning := func(code string) uint64 { return natural.Meaning(outline.New(check(code))) }
	var repaired, same float64
	for _, pair := range pairs {
		answer, err := engine.Engine{Proposer: proposer}.Fix(ctx, engine.Request{Code: pair.Code})
		if err != nil && !engine.Refused(err) {
			return trainer.Score{}, err
		}
		if answer.Status == engine.Fixed {
			if repaired++; meaning(answer.Code) == meaning(pair.Fixed) {
				same++
			}
		}
	}
	all := float64(max(len(pairs), 1))
	return trainer.Score{Programs: len(pairs), Repaired: 100 * repaired / all, Same: 100 * same / all}, ctx.Err()
}

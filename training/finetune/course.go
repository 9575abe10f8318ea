package finetune

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"cmend/backend/trainer"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
	"cmend/training/label"
)

const (
	fewestPrograms = 10
	heldShare      = 0.2 // of the usable programs
	// nearTokens is how many tokens may differ between a submission and one that stands in for its fix.
	nearTokens = 6
)

// group is the usable programs of one student or task. Each compiles, or has a Fixed that does.
type group struct {
	rank     [sha256.Size]byte
	programs []corpus.Program
}

// split holds back whole groups. Their order goes by their names alone, so a later job on more of the course
// holds back much the same ones, and the model that it is compared with has not learned from them either.
func split(programs []trainer.Program) (learned, held []group, err error) {
	groups, total := usableGroups(programs), 0
	for _, g := range groups {
		total += len(g.programs)
	}
	if total < fewestPrograms {
		return nil, nil, fmt.Errorf("%d of the %d programs can be used, and fine-tuning needs at least %d different ones; "+
			"each must have a function, be at most 32 KB, and compile without the course's own headers or come with a fix that does",
			total, len(programs), fewestPrograms)
	}
	count := 0
	for _, g := range groups {
		if float64(count) < heldShare*float64(total) && 2*(count+len(g.programs)) <= total {
			held, count = append(held, g), count+len(g.programs)
		} else {
			learned = append(learned, g)
		}
	}
	if len(held) == 0 {
		return nil, nil, errors.New("all the usable programs are of one student or task, so none can be held back to score the model on; add another's")
	}
	return learned, held, nil
}

// usableGroups leaves out copies, which could put one program on both sides.
func usableGroups(programs []trainer.Program) (groups []group) {
	members, seen := map[[sha256.Size]byte][]trainer.Program{}, map[string]bool{}
	for _, withFix := range []bool{true, false} { // of two copies, the one with a fix stays
		for _, p := range programs {
			if (p.Fixed != "") != withFix || seen[p.Code] || max(len(p.Code), len(p.Fixed)) > corpus.LongestProgram {
				continue
			}
			rank := sha256.Sum256([]byte("group " + p.Group))
			if p.Group == "" {
				rank = sha256.Sum256([]byte("program " + p.Code))
			}
			members[rank], seen[p.Code] = append(members[rank], p), true
		}
	}
	for rank, programs := range members {
		if programs := usable(programs); len(programs) > 0 {
			groups = append(groups, group{rank, programs})
		}
	}
	slices.SortFunc(groups, func(a, b group) int { return bytes.Compare(a.rank[:], b.rank[:]) })
	return groups
}

// usable returns one group's correct programs and pairs.
func usable(programs []trainer.Program) (result []corpus.Program) {
	var correct, unfixed []lexed
	for _, p := range programs {
		switch checked := check(p.Code); {
		case corpus.Correct(checked):
			correct = append(correct, lexed{p.Code, checked.Tokens})
			result = append(result, corpus.Program{Code: p.Code})
		case len(checked.Errors) == 0 || checked.PastLimit():
		case corpus.Correct(check(p.Fixed)):
			result = append(result, corpus.Program{Code: p.Code, Fixed: p.Fixed})
		default:
			unfixed = append(unfixed, lexed{p.Code, checked.Tokens})
		}
	}
	for _, broken := range unfixed {
		if fixed := nearest(broken, correct); fixed != "" {
			result = append(result, corpus.Program{Code: broken.code, Fixed: fixed})
		}
	}
	return result
}

type lexed struct {
	code   string
	tokens []syntax.Token
}

// nearest returns the code of the most alike of the correct programs, or nothing if none is near.
func nearest(broken lexed, correct []lexed) (code string) {
	best := nearTokens + 1
	for _, c := range correct {
		if longer := len(c.tokens) - len(broken.tokens); max(longer, -longer) >= best {
			continue
		}
		if distance := label.Distance(broken.tokens, c.tokens, best); distance < best {
			code, best = c.code, distance
		}
	}
	return code
}

// sides returns the groups' pairs, and all their correct programs, the pairs' fixes among them.
func sides(groups []group) (pairs, correct []corpus.Program) {
	for _, g := range groups {
		for _, p := range g.programs {
			if p.Fixed != "" {
				pairs, p = append(pairs, p), corpus.Program{Code: p.Fixed}
			}
			correct = append(correct, p)
		}
	}
	return pairs, correct
}

// spread returns at most limit of the programs, evenly spaced, so that every group keeps its share.
func spread(programs []corpus.Program, limit int) []corpus.Program {
	kept := make([]corpus.Program, min(limit, len(programs)))
	for i := range kept {
		kept[i] = programs[i*len(programs)/len(kept)]
	}
	return kept
}

func check(code string) *syntax.Program { return syntax.Check(code, source.Dialect{}) }

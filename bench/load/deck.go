package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"sync/atomic"

	"cmend/training/corpus"
)

// readPrograms gives students' programs that do not compile, each once, in a mixed order that is always the same.
func readPrograms(folder string) ([]corpus.Program, error) {
	var all []corpus.Program
	seen := map[string]bool{}
	for _, set := range []string{"pairs/train", "pairs/dev", "deepfix/train", "deepfix/dev"} {
		programs, err := corpus.Read(filepath.Join(folder, "data", set+".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		for _, p := range programs {
			if !seen[p.Code] {
				seen[p.Code] = true
				all = append(all, p)
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all, nil
}

// A deck never deals the same text twice, so the server's cache is no help: after its first lap through the
// programs, it ends each with a comment that numbers the lap.
type deck struct {
	programs []corpus.Program
	dealt    atomic.Int64
}

func (d *deck) deal() string {
	n := int(d.dealt.Add(1) - 1)
	code := d.programs[n%len(d.programs)].Code
	if lap := n / len(d.programs); lap > 0 {
		return fmt.Sprintf("%s\n// %d\n", code, lap)
	}
	return code
}

// rewind starts the next lap, so that two measurements meet the same programs.
func (d *deck) rewind() {
	size := int64(len(d.programs))
	d.dealt.Store((d.dealt.Load() + size - 1) / size * size)
}

// Package deepfix trains the two networks of internal/deepfix on correct programs, mutated by the paper's rules.
package deepfix

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cmend/internal/deepfix"
	"cmend/training/corpus"
)

const programsPerTask = 500

// Network is one of the two.
type Network string

// The values of Network.
const (
	Typos Network = "typos"
	Names Network = "names"
)

// Data is correct programs.
type Data struct {
	sources [][]program // each with the shortest first
	digest  string
}

// Load reads the programs to train on, and those to score on, which are held back if there are no devPaths.
func Load(trainPaths, devPaths []string) (train, dev *Data, err error) {
	trainSources, devSources, err := corpus.Split(trainPaths, devPaths)
	if err != nil {
		return nil, nil, err
	}
	if train = NewData(trainSources...); train.Programs() == 0 {
		return nil, nil, errors.New("there is nothing to learn from: give cmend C programs that compile, have a function in them, and are not much over 400 tokens long")
	}
	return train, NewData(devSources...), nil
}

// NewData keeps the programs that compile, or else their fixes. Each of sources is one file or folder.
func NewData(sources ...[]corpus.Program) *Data {
	d, hash := &Data{}, sha256.New()
	for _, rows := range sources {
		var programs []program
		perTask := map[string]int{}
		for _, row := range rows {
			if row.Task != "" && perTask[row.Task] == programsPerTask {
				continue
			}
			if p, ok := newProgram(cmp.Or(row.Fixed, row.Nearest, row.Code)); ok {
				_, _ = fmt.Fprintf(hash, "%d", p.listing) // a hash never fails
				programs = append(programs, p)
				perTask[row.Task]++
			}
		}
		if slices.SortStableFunc(programs, func(a, b program) int { return a.length - b.length }); len(programs) > 0 {
			d.sources = append(d.sources, programs)
		}
	}
	d.digest = fmt.Sprintf("%.8x", hash.Sum(nil))
	return d
}

// Programs counts the programs.
func (d *Data) Programs() int { return len(slices.Concat(d.sources...)) }

// Listings returns the programs as they are.
func (d *Data) Listings() (listings []deepfix.Listing) {
	for _, p := range slices.Concat(d.sources...) {
		listings = append(listings, p.listing)
	}
	return listings
}

// Cases mutates each program in up to 5 places, so many times over. Every case has a wrong line.
func (d *Data) Cases(network Network, times int, seed uint64) (cases []Case) {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, p := range slices.Repeat(slices.Concat(d.sources...), times) {
		if c := p.mutate(network, evenTypos, 1+random.IntN(mostMutations), 0, random); len(c.guides) > 0 {
			cases = append(cases, c)
		}
	}
	return cases
}

// draw mutates a program from the shortest share of a source, and mends the first few of its mutations, or all.
// A source is drawn by the square root of its size, so that a huge one does not drown a course.
func (d *Data) draw(network Network, typos []typo, share float64, random *rand.Rand) Case {
	var programs []program
	total := 0.0
	for _, source := range d.sources {
		weight := math.Sqrt(float64(len(source)))
		if total += weight; random.Float64()*total < weight {
			programs = source
		}
	}
	n := 1 + random.IntN(mostMutations)
	return programs[int(random.Float64()*share*float64(len(programs)))].mutate(network, typos, n, random.IntN(n+1), random)
}

func (p program) mutate(network Network, typos []typo, n, mended int, random *rand.Rand) Case {
	if network == Names {
		return p.undeclare(n-mended, random)
	}
	return p.mistype(typos, n, mended, random)
}

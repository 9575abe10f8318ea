package corpus

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corrupt"
	"cmend/training/label"
)

// LongestProgram is the size in bytes past which a program is left out.
const LongestProgram = 32 << 10

const (
	stepsPerPair = 12
	plentyReal   = 2000
	flatShare    = 0.15 // of programs, which lose their layout
)

// Labeller makes examples of the first errors of broken, at most limit of them.
type Labeller[E any] func(broken, fixed *syntax.Program, limit int) []E

// Corpus mixes real mistakes with correct programs that are given one.
type Corpus[E any] struct {
	label     Labeller[E]
	seed      uint64
	correct   [][]string // one list for each source
	weights   []float64  // of the sources, summing to 1
	real      []E
	flat      []E // the real mistakes again, in programs without layout
	corrupter corrupt.Corrupter
	digest    []byte
}

// New labels the pairs, and keeps the programs that compile. Each of sources is one file or folder. A source's
// share of the corrupted programs goes by the square root of its size, so that a huge one does not drown a course.
func New[E any](label Labeller[E], sources [][]Program, seed uint64) (*Corpus[E], error) {
	c, hash, total := &Corpus[E]{label: label, seed: seed}, sha256.New(), 0.0
	for _, programs := range sources {
		var correct []string
		for _, program := range programs {
			_, _ = fmt.Fprintf(hash, "%q%q", program.Code, program.target()) // a hash never fails
			if text := c.add(program); text != "" {
				correct = append(correct, text)
			}
		}
		if len(correct) > 0 {
			weight := math.Sqrt(float64(len(correct)))
			c.correct, c.weights, total = append(c.correct, correct), append(c.weights, weight), total+weight
		}
	}
	for i := range c.weights {
		c.weights[i] /= total
	}
	if len(c.correct) == 0 {
		return nil, errors.New("there is nothing to learn from: give cmend C programs that compile and have a function in them")
	}
	c.digest = hash.Sum(nil)
	return c, nil
}

// add learns from a program's mistakes, if it has a fix, and returns its correct text, if it has one.
func (c *Corpus[E]) add(program Program) (correct string) {
	if len(program.Code) > LongestProgram || len(program.target()) > LongestProgram {
		return ""
	}
	fixed := check(program.Code)
	if program.target() != "" {
		broken := fixed
		if fixed = check(program.target()); len(fixed.Errors) == 0 {
			for _, step := range label.Steps(broken, fixed, stepsPerPair) {
				c.corrupter.Learn(step)
			}
			c.real = append(c.real, c.label(broken, fixed, stepsPerPair)...)
			c.flat = append(c.flat, c.label(check(corrupt.Flatten(broken)), fixed, stepsPerPair)...)
		}
	}
	if !Correct(fixed) {
		return ""
	}
	return fixed.Text
}

// Correct says whether a program compiles, and has a function to put mistakes in.
func Correct(p *syntax.Program) bool {
	return len(p.Errors) == 0 && len(p.Bodies) > 0 && p.Tokens[p.Bodies[0].Close].Kind == syntax.RBrace
}

func check(text string) *syntax.Program { return syntax.Check(text, source.Dialect{}) }

// Real returns the examples of real mistakes.
func (c *Corpus[E]) Real() []E { return c.real }

// Programs counts the correct programs.
func (c *Corpus[E]) Programs() (n int) {
	for _, list := range c.correct {
		n += len(list)
	}
	return n
}

// Digest identifies the data.
func (c *Corpus[E]) Digest() string { return fmt.Sprintf("%x", c.digest[:8]) }

// Draw returns example i of an endless stream that depends only on the data and the seed. realShare of the
// examples are real mistakes, or fewer if those are not plenty. It is safe for concurrent use.
func (c *Corpus[E]) Draw(i int, realShare float64) E {
	random := rand.New(rand.NewPCG(c.seed, uint64(i)))
	if random.Float64() < realShare*min(float64(len(c.real))/plentyReal, 1) {
		if len(c.flat) > 0 && random.Float64() < flatShare {
			return c.flat[random.IntN(len(c.flat))]
		}
		return c.real[random.IntN(len(c.real))]
	}
	for { // every function has a } to lose, so this ends
		program := c.pick(random)
		for range 3 {
			mistakes := 1
			for mistakes < 4 && random.Float64() < 0.25 {
				mistakes++
			}
			if examples := c.label(check(c.corrupter.Corrupt(program, mistakes, random)), program, 1); len(examples) > 0 {
				return examples[0]
			}
		}
	}
}

func (c *Corpus[E]) pick(random *rand.Rand) *syntax.Program {
	k := 0
	for left := random.Float64() - c.weights[0]; left > 0 && k+1 < len(c.weights); left -= c.weights[k] {
		k++
	}
	program := check(c.correct[k][random.IntN(len(c.correct[k]))])
	if random.Float64() < flatShare {
		if flat := check(corrupt.Flatten(program)); len(flat.Errors) == 0 {
			return flat
		}
	}
	return program
}

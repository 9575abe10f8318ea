package ablation

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"cmend/internal/spectrum"
)

// The limits, in lines.
const (
	maxTrace     = 20_000
	maxAblations = 500_000
	maxWords     = 200_000
)

// trace stands for all the tests that ran the same lines with the same verdict.
type trace struct {
	lines []int   // of the matrix
	words []int32 // one for each line
	pass  bool
	tests int
}

// corpus holds the distinct traces of a matrix. A test that ran no line has none.
type corpus struct {
	passing, failing []*trace
	words            int // in the vocabulary
}

func newCorpus(m *spectrum.Matrix) (*corpus, error) {
	c, vocabulary := new(corpus), newVocabulary(m.Lines)
	seed, seen := maphash.MakeSeed(), map[uint64][]*trace{}
	ablations := 0
	for _, test := range m.Tests {
		if len(test.Covered) == 0 {
			continue
		}
		if len(test.Covered) > maxTrace {
			return nil, fmt.Errorf("the test %.80q ran %d lines, and ablation takes %d at most; %s", test.Name, len(test.Covered), maxTrace, useOchiai)
		}
		key := hashLines(seed, test.Covered)
		same := func(t *trace) bool { return t.pass == test.Pass && slices.Equal(t.lines, test.Covered) }
		if i := slices.IndexFunc(seen[key], same); i >= 0 {
			seen[key][i].tests++
			continue
		}
		t := &trace{lines: test.Covered, words: vocabulary.spell(test.Covered), pass: test.Pass, tests: 1}
		seen[key] = append(seen[key], t)
		if t.pass {
			c.passing = append(c.passing, t)
		} else {
			c.failing, ablations = append(c.failing, t), ablations+len(t.lines)
		}
	}
	if ablations > maxAblations {
		return nil, fmt.Errorf("the distinct failing tests ran %d lines in all, and ablation takes %d at most; %s", ablations, maxAblations, useOchiai)
	}
	if c.words = len(vocabulary.numbers); c.words > maxWords {
		return nil, fmt.Errorf("the tests ran %d different lines, and ablation takes %d at most; %s", c.words, maxWords, useOchiai)
	}
	return c, nil
}

const useOchiai = "record coverage for less of the project, or use --method ochiai"

func hashLines(seed maphash.Seed, lines []int) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, line := range lines {
		maphash.WriteComparable(&hash, line)
	}
	return hash.Sum64()
}

// vocabulary numbers the words as they are met. A line's word is its text, so that equal statements are
// one word. A line without text is a word of its own.
type vocabulary struct {
	words   []word // of each line
	numbers map[word]int32
}

type word struct {
	text string
	line int
}

func newVocabulary(lines []spectrum.Line) vocabulary {
	v := vocabulary{words: make([]word, len(lines)), numbers: map[word]int32{}}
	for i, line := range lines {
		if v.words[i].text = strings.TrimSpace(line.Text); v.words[i].text == "" {
			v.words[i].line = i
		}
	}
	return v
}

func (v vocabulary) spell(lines []int) []int32 {
	numbers := make([]int32, len(lines))
	for i, line := range lines {
		number, known := v.numbers[v.words[line]]
		if !known {
			number = int32(len(v.numbers))
			v.numbers[v.words[line]] = number
		}
		numbers[i] = number
	}
	return numbers
}

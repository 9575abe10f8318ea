package coverage

import (
	"fmt"
	"io"

	"cmend/internal/spectrum"
)

// The limits of one matrix. They change only in tests.
var (
	maxLines = 1_000_000
	maxTests = 100_000
	// maxCovered bounds the memory: it counts each line once for each test that ran it.
	maxCovered = 50_000_000

	// JSON is decoded in memory, and the other files line by line.
	maxJSONBytes int64 = 128 << 20
	maxTextBytes int64 = 2 << 30
	maxRowBytes        = 4 << 20
)

const narrow = "record coverage for less of the project, or for fewer tests"

func tooMany(limit int, what string) error {
	return fmt.Errorf("there are more than %d %s, which is cmend's limit; %s", limit, what, narrow)
}

func tooLarge(limit int64) error {
	return fmt.Errorf("this holds more than %d MiB, which is cmend's limit; %s", limit>>20, narrow)
}

// builder is a matrix that refuses to grow past the limits.
type builder struct {
	spectrum.Matrix
	covered int
}

func (b *builder) addLine(name string) error {
	if len(b.Lines) == maxLines {
		return tooMany(maxLines, "lines")
	}
	b.Lines = append(b.Lines, spectrum.Line{Name: name})
	return nil
}

// addTest takes the covered lines in any order, and with repeats. sortLines puts that right.
func (b *builder) addTest(test spectrum.Test) error {
	if len(b.Tests) == maxTests {
		return tooMany(maxTests, "tests")
	}
	if b.covered += len(test.Covered); b.covered > maxCovered {
		return tooMany(maxCovered, "covered lines, summed over the tests")
	}
	b.Tests = append(b.Tests, test)
	return nil
}

// capped fails where io.LimitReader would end silently.
type capped struct {
	stream      io.Reader
	limit, seen int64
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.stream.Read(p)
	if c.seen += int64(n); c.seen > c.limit {
		return 0, tooLarge(c.limit)
	}
	return n, err
}

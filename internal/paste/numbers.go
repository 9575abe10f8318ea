package paste

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"cmend/internal/source"
)

// label is a line's number as listings print it: 7, 07, 7., 7:, 7), (7), [7], 7 | or Line 7:. Then come the blanks.
var label = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\t\p{Zs}]*(?i:line ?)?[(\[]?(\d{1,6})(?:[.:)\]>]|[\t\p{Zs}]*[|│┃→])?)([\t\p{Zs}]*)`)
})

// numbered is a line that starts with a label.
type numbered struct {
	start, labelEnd int
	digits          int
	blanks          []rune
	bare            bool // nothing follows the label
}

// lineNumbers takes away the numbers of a listing, whether they stand before the lines, on lines of their own
// between them, or all in a column above them.
func lineNumbers(text string) (edits []source.Edit) {
	lines, others := listing(text)
	if len(lines) == 0 || !isLabel(text, lines[0]) {
		return nil
	}
	bare := 0
	for _, line := range lines {
		if line.bare {
			bare++
		}
	}
	if bare == len(lines) && bare >= max(2, others/2) && others > 0 {
		for _, line := range lines {
			edits = append(edits, remove(line.start, nextLine(text, line.start)))
		}
		return edits
	}
	// A few lines have no number if the listing wrapped them, or the student has added them.
	if len(lines)-bare < max(2, 2*others) {
		return nil
	}
	gaps := gapsByDigits(lines)
	for _, line := range lines {
		gap := len(line.blanks)
		if !line.bare {
			gap = min(gaps[line.digits], gaps[0])
		}
		edits = append(edits, remove(line.start, line.labelEnd+len(string(line.blanks[:gap]))))
	}
	return edits
}

// isLabel tells a line's number from a number in a comment or in a list of values.
func isLabel(text string, line numbered) bool {
	return !strings.Contains(text[:line.start], "/*") && !strings.HasPrefix(text[line.labelEnd:], ",")
}

// maxSkipped is how many numbers a listing may leave out, for blank lines, or count in, as BASIC's tens do.
const maxSkipped = 10

// listing returns the lines whose numbers count up, and how many other lines are not blank. A selection often
// misses the first number, but one of the first two lines has to have one.
func listing(text string) (lines []numbered, others int) {
	last := 0
	for at := afterMark(text); at < len(text) && (lines != nil || others < 2); at = nextLine(text, at) {
		line := firstLine(text[at:])
		if strings.TrimSpace(line) == "" {
			continue
		}
		if m := label().FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[2]) // six digits always fit
			if lines == nil || last < number && number <= last+maxSkipped {
				last, lines = number, append(lines, numbered{at, at + len(m[1]), len(m[2]), []rune(m[3]), m[0] == line})
				continue
			}
		}
		others++
	}
	return lines, others
}

// gapsByDigits is the fewest blanks between a number and its code, for each count of digits, as a listing may
// pad short numbers; the rest of the blanks are the program's own indentation. At 0 is the gap of the shortest numbers.
func gapsByDigits(lines []numbered) map[int]int {
	gaps, shortest := map[int]int{}, 0
	for _, line := range lines {
		if gap, seen := gaps[line.digits]; !line.bare && (!seen || len(line.blanks) < gap) {
			gaps[line.digits] = len(line.blanks)
			if shortest == 0 {
				shortest = line.digits
			}
		}
	}
	gaps[0] = gaps[shortest]
	return gaps
}

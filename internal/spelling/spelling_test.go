package spelling

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// plainDistance is the definition, with no regard for speed.
func plainDistance(a, b string) int {
	if a == "" || b == "" {
		return len(a) + len(b)
	}
	change := plainDistance(a[1:], b[1:])
	if a[0] != b[0] {
		change++
	}
	best := min(change, plainDistance(a[1:], b)+1, plainDistance(a, b[1:])+1)
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		best = min(best, plainDistance(a[2:], b[2:])+1)
	}
	return best
}

func TestDistanceMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		letters := make([]byte, random.IntN(7))
		for i := range letters {
			letters[i] = "abc"[random.IntN(3)]
		}
		return string(letters)
	}
	for range 2000 {
		if a, b := word(), word(); Distance(a, b) != plainDistance(a, b) {
			t.Fatalf("%q, %q: got %d, want %d", a, b, Distance(a, b), plainDistance(a, b))
		}
	}
}

func TestDistance(t *testing.T) {
	long := strings.Repeat("a", longest)
	for _, c := range []struct {
		a, b string
		want int
	}{{"pritnf", "printf", 1}, {"abcdefghijkl", "", Far}, {long, long, 0}, {long, long[1:], Far}, {long[1:], long[2:], 1}} {
		if got := Distance(c.a, c.b); got != c.want {
			t.Errorf("%q, %q: got %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

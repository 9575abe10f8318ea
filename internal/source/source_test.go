package source

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// randomEdits returns edits of a text of that length, in order, that do not overlap. They write the given letter.
func randomEdits(random *rand.Rand, length int, letter string) (edits []Edit) {
	for at := random.IntN(4); at <= length; at += random.IntN(8) {
		end := min(at+random.IntN(4), length)
		edits, at = append(edits, Edit{Span{at, end}, strings.Repeat(letter, random.IntN(4))}), end
	}
	return edits
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

func TestApplyTouchesNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		edits, want := randomEdits(random, len(alphabet), "X"), alphabet
		for _, edit := range slices.Backward(edits) {
			want = want[:edit.Start] + edit.Text + want[edit.End:]
		}
		random.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
		if got := Apply(alphabet, edits); got != want {
			t.Fatalf("%v: got %s, want %s", edits, got, want)
		}
	}
}

func TestInsertionsAtOnePlaceKeepTheirOrder(t *testing.T) {
	if got := Apply("ab", []Edit{{Span{1, 2}, "B"}, Insert(1, "x"), Insert(1, "y")}); got != "axyB" {
		t.Errorf("got %s", got)
	}
}

// Each letter of the first text is there once and each round writes its own digit, so a result shows where every byte came from.
func TestPatchIsItsRoundsInTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		text, patch := alphabet, Patch(nil)
		for round := range 4 {
			edits := randomEdits(random, len(text), "0123"[round:round+1])
			patch, text = patch.Then(text, edits, round), Apply(text, edits)
			if got := Apply(alphabet, patch.Edits()); got != text {
				t.Fatalf("%v: got %s, want %s", patch, got, text)
			}
		}
		for _, part := range patch {
			for _, c := range part.Text {
				if c <= '9' && !slices.Contains(part.Rounds, int(c-'0')) {
					t.Fatalf("%v lacks round %c", part, c)
				}
			}
		}
		for start := range len(text) {
			span := Span{start, min(start+1+random.IntN(4), len(text))}
			origin, exact := patch.Origin(span)
			now, was := text[span.Start:span.End], alphabet[origin.Start:origin.End]
			lost := strings.ContainsFunc(now, func(c rune) bool { return c > '9' && !strings.ContainsRune(was, c) })
			if exact && now != was || lost {
				t.Fatalf("%v: %s at %v came from %s, exact %t", patch, now, span, was, exact)
			}
		}
	}
}

func TestOriginIsExactBesideAnEdit(t *testing.T) {
	patch := Patch(nil).Then("abc", []Edit{Insert(1, "XX")}, 0)
	if origin, exact := patch.Origin(Span{3, 5}); origin != (Span{1, 3}) || !exact {
		t.Errorf("got %v, %t", origin, exact)
	}
}

func TestLines(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var rows []string
	text := ""
	for i := range 12 {
		row := "x"
		for range random.IntN(400) {
			row += []string{"a", "é", "😀", "\xff", "\t"}[random.IntN(5)]
		}
		rows, text = append(rows, row), text+row+[]string{"\n", "\r\n", "\r"}[i%3]
	}
	lines := NewLines(text)
	for i, row := range rows {
		span := lines.Line(i + 1)
		if text[span.Start:span.End] != row {
			t.Fatalf("line %d is %v", i+1, span)
		}
		for at := range row {
			want := 1 + len(utf16.Encode([]rune(row[:at])))
			if line, column := lines.Position(span.Start + at); line != i+1 || column != want {
				t.Fatalf("got %d:%d, want %d:%d", line, column, i+1, want)
			}
		}
	}
	if span := lines.Line(99); span != (Span{len(text), len(text)}) {
		t.Errorf("past the end: %v", span)
	}
}

func TestDialect(t *testing.T) {
	if d := (Dialect{}); d.Std() != "c99" || d.Year() != "99" || d.GNU() {
		t.Error("the default is not C99")
	}
	if d := (Dialect{Standard: "gnu11"}); d.Year() != "11" || !d.GNU() {
		t.Error("gnu11 is misread")
	}
}

func BenchmarkPositionOnAHugeLine(b *testing.B) {
	lines := NewLines(strings.Repeat("a", 1<<20))
	for b.Loop() {
		lines.Position(1<<20 - 1)
	}
}

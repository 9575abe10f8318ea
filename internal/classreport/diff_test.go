package classreport

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"cmend/internal/source"
)

func edit(start, end int, text string) source.Edit {
	return source.Edit{Span: source.Span{Start: start, End: end}, Text: text}
}

func TestDiffLeavesOutWhatIsFarFromAChange(t *testing.T) {
	lines := diff("a\r\nb\r\nc\r\nd\r\ne\r\nf", []source.Edit{edit(1, 1, ";"), edit(16, 16, "\r\n}")}, 1)
	expect(t, plainDiff(lines), "old 1: a\nnew: a;\nline 2: b\n…\nline 6: f\nnew: }")
}

func TestAnExampleShowsAMistakeFarFromItsFix(t *testing.T) {
	report := build(t, map[string]string{"a.c": "int main(void) {\n    int sum = 0;\n" + strings.Repeat("    sum++;\n", 6) + "    for (i = 0; i < 9; i++) sum += i;\n}\n"})
	if shown := plainDiff(report.Mistakes[0].Example.Lines()); !strings.Contains(shown, "new: ") || !strings.Contains(shown, "line 9: ") {
		t.Errorf("the example is\n%s", shown)
	}
}

func TestALongDiffIsCut(t *testing.T) {
	long := strings.Repeat("王", 999)
	shown := plainDiff(diff(long+long, []source.Edit{edit(len(long), len(long), ";")}, 1))
	if len(shown) > 5*maxSideBytes || !strings.Contains(shown, "王;王") || strings.ContainsRune(shown, utf8.RuneError) {
		t.Errorf("the diff is %s", shown)
	}
	if lines := diff("", []source.Edit{edit(0, 0, strings.Repeat("x\n", 999))}, 1); len(lines) != maxDiffLines+1 {
		t.Errorf("the diff has %d lines", len(lines))
	}
}

// With all of its context, a diff holds both programs.
func TestRandomDiffsHoldBothSides(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	text := func(most int) string {
		var out strings.Builder
		for range random.IntN(most) {
			out.WriteByte("ab\n"[random.IntN(3)])
		}
		return out.String()
	}
	for range 2000 {
		code := text(40) + "z\n"
		var edits []source.Edit
		for at := random.IntN(9); at+4 < len(code); at += 3 + random.IntN(9) {
			edits = append(edits, edit(at, at+random.IntN(3), text(4)+"!"))
		}
		var before, after string
		for _, line := range diff(code, edits, 99) {
			whole := ""
			for _, piece := range line.Pieces {
				whole += piece.Text
			}
			if line.Change != "added" {
				before += whole + "\n"
			}
			if line.Change != "removed" {
				after += whole + "\n"
			}
		}
		if len(edits) > 0 && (before != code || after != source.Apply(code, edits)) {
			t.Fatalf("the diff of %q and %v holds %q and %q", code, edits, before, after)
		}
	}
}

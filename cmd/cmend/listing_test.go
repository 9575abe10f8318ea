package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/fatih/color"

	"cmend/internal/engine"
	"cmend/internal/source"
)

var editMarkup = regexp.MustCompile(`(?s)«(.*?)→(.*?)»`)

// marked reads a program in which each edit is written as «old→new».
func marked(markup string) (code string, edits []engine.Edit) {
	code = editMarkup.ReplaceAllString(markup, "$1")
	place := func(markupOffset, extra int) engine.Place {
		offset := len(editMarkup.ReplaceAllString(markup[:markupOffset], "$1")) + extra
		line, column := source.NewLines(code).Position(offset)
		return engine.Place{Line: line, Column: column, Byte: offset}
	}
	for _, at := range editMarkup.FindAllStringSubmatchIndex(markup, -1) {
		edits = append(edits, engine.Edit{Start: place(at[0], 0), End: place(at[0], at[3]-at[2]), Text: markup[at[4]:at[5]]})
	}
	return code, edits
}

func useColor(t *testing.T, on bool) {
	before := color.NoColor
	color.NoColor = !on
	t.Cleanup(func() { color.NoColor = before })
}

func expectDiff(t *testing.T, markup string, want ...string) {
	t.Helper()
	useColor(t, false)
	code, edits := marked(markup)
	if got := newListing(code).diff(edits); got != strings.Join(want, "\n")+"\n" {
		t.Errorf("the diff of %q is\n%s\nwant\n%s", markup, got, strings.Join(want, "\n"))
	}
}

func TestDiffPointsAtTheChange(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
		expectDiff(t, strings.ReplaceAll("a;\n\tint n«→;»\nb;\n", "\n", lineBreak),
			"     2 | -     int n",
			"       | +     int n;",
			"       |            ^")
	}
	expectDiff(t, "\ufeff/*字*/ «retrun→return» 0",
		"     1 | - /*字*/ retrun 0",
		"       |          ^^^^^^",
		"       | + /*字*/ return 0",
		"       |          ^^^^^^")
}

func TestDiffShowsANewLineBetweenItsNeighbours(t *testing.T) {
	expectDiff(t, "a;\nb;«→\n}»\nc;\nd;\n",
		"     2 |   b;",
		"       | + }",
		"     3 |   c;")
	expectDiff(t, "a;\n«→}\n»",
		"     1 |   a;",
		"       | + }")
}

func TestDiffPairsChangedLinesAndSkipsTheRest(t *testing.T) {
	expectDiff(t, "«1 →»a;\n«2 →»b;\nc;\n«4 →»d;",
		"     1 | - 1 a;",
		"       |   ^^",
		"       | + a;",
		"     2 | - 2 b;",
		"       |   ^^",
		"       | + b;",
		"     4 | - 4 d;",
		"       |   ^^",
		"       | + d;")
}

func TestDiffSpellsOutWhatATerminalWouldObeyOrHide(t *testing.T) {
	expectDiff(t, "x«\u00a0→ »/*\x1b[2J\u202e\xe9é*/",
		"     1 | - x<U+00A0>/*<U+001B>[2J<U+202E><0xE9>é*/",
		"       |    ^^^^^^^^",
		"       | + x /*<U+001B>[2J<U+202E><0xE9>é*/",
		"       |    ^")
}

func TestDiffShortensLongLinesAroundTheChange(t *testing.T) {
	long, side := strings.Repeat("x", 5000), strings.Repeat("x", maxSideBytes)
	expectDiff(t, long+"«→;»"+long,
		"     1 | - ..."+side+side+"...",
		"       | + ..."+side+";"+side[1:]+"...",
		"       |      "+strings.Repeat(" ", maxSideBytes)+"^")
}

func TestColourReversesTheChangedCharacters(t *testing.T) {
	useColor(t, true)
	code, edits := marked("int n«→;»")
	if got := newListing(code).diff(edits); !strings.Contains(got, "\x1b[32;7m;\x1b[") || strings.Contains(got, "^") {
		t.Errorf("the diff is %q", got)
	}
}

package main

import (
	"strings"
	"testing"

	"cmend/internal/engine"
	"cmend/internal/textfile"
)

func TestReport(t *testing.T) {
	useColor(t, false)
	code, edits := marked("int n«→, i»«→;»\n«@→»\nn «=→==» 1\n")
	finding := func(message string, sure bool, at engine.Edit, edits ...engine.Edit) engine.Finding {
		return engine.Finding{Start: at.Start, End: at.End, Message: message, Sure: sure, Edits: edits}
	}
	got := report(outcome{name: "a.c", file: textfile.File{Text: code}, answer: engine.Answer{
		Status: engine.Partial, Checker: "clang",
		Fixes:    []engine.Finding{finding("Declare `i`.", false, edits[0], edits[0]), finding("Add `;`.", true, edits[1], edits[1])},
		Errors:   []engine.Finding{finding("Stray `\x1b`.", false, edits[2])},
		Warnings: []engine.Finding{finding("This assigns.", false, edits[3], edits[3])},
	}})
	const want = "a.c:1: unsure fix: Declare `i`.\n" +
		"a.c:1: fix: Add `;`.\n" +
		"     1 | - int n\n" +
		"       | + int n, i;\n" +
		"       |        ^^^^\n" +
		"\n" +
		"a.c:2: error: Stray `<U+001B>`.\n" +
		"     2 |   @\n" +
		"\n" +
		"a.c:3: warning: This assigns.\n" +
		"     3 | - n = 1\n" +
		"       |     ^\n" +
		"       | + n == 1\n" +
		"       |     ^^\n" +
		"\n" +
		"Even with these 2 fixes, a.c does not compile with clang. Check that the unsure fix is what you meant; " +
		"then make the changes yourself, or run again with --write --unsure. Then look at line 2.\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnUnsureFixIsAQuestionWithItsChoices(t *testing.T) {
	useColor(t, false)
	code, edits := marked("int count«→, cnt»;\n«cnt→count»++;\n")
	got := report(outcome{name: "a.c", file: textfile.File{Text: code}, answer: engine.Answer{Status: engine.Fixed, Checker: "gcc", Fixes: []engine.Finding{{
		Kind: "undeclared", Start: edits[1].Start, End: edits[1].End, Message: "Unknown.", Why: "Because.", Question: "Which?",
		Change: "Declare it.", Edits: edits[:1], Choices: []engine.Choice{{Change: "Rename it.", Edits: edits[1:]}},
	}}}})
	const want = `a.c:2: unsure fix: Unknown. [undeclared]
     2 |   cnt++;
       |   ^^^
  Why: Because.
  Which?
  Likeliest: Declare it.
     1 | - int count;
       | + int count, cnt;
       |            ^^^^^
  Or: Rename it.
     2 | - cnt++;
       |   ^^^
       | + count++;
       |   ^^^^^

With this fix`
	if !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

package main

import (
	"errors"
	"testing"

	"cmend/internal/engine"
	"cmend/internal/textfile"
)

func TestLastLine(t *testing.T) {
	type findings = []engine.Finding
	sure := engine.Finding{Start: engine.Place{Line: 3}, Sure: true}
	other := engine.Finding{Start: engine.Place{Line: 7}}
	answer := func(status engine.Status, checker string, fixes, errors findings) engine.Answer {
		return engine.Answer{Status: status, Checker: checker, Fixes: fixes, Errors: errors}
	}
	for want, result := range map[string]outcome{
		"a.c compiles with clang. Now test that it does what you meant.": {
			answer: answer(engine.OK, "clang", nil, nil), passes: true},
		"a.c passes cmend's quick check. Leave out --quick to ask a real compiler.": {
			answer: answer(engine.OK, "quick", nil, nil), passes: true},
		"a.c compiles with gcc once it is saved as UTF-8. Read the warning above before you run it.": {
			answer: engine.Answer{Status: engine.OK, Checker: "gcc", Warnings: findings{other}}, passes: true, file: textfile.File{UTF16: true}},
		"With this fix, a.c compiles with clang. Make the change yourself, or run again with --write.": {
			answer: answer(engine.Fixed, "clang", findings{sure}, nil)},
		"With this fix, the program compiles with clang. Make the change yourself.": {
			answer: answer(engine.Fixed, "clang", findings{sure}, nil), name: stdinName},
		"With these 2 fixes, a.c passes cmend's quick check. Check that the unsure fix is what you meant; then make the changes yourself, or run again with --write --unsure.": {
			answer: answer(engine.Fixed, "quick", findings{sure, other}, nil)},
		"Even with this fix, a.c does not compile with clang. Make the change yourself, or run again with --write. Then look at line 7.": {
			answer: answer(engine.Partial, "clang", findings{sure}, findings{other})},
		"a.c fails cmend's quick check, and cmend found no fix. Start at line 7.": {
			answer: answer(engine.Stuck, "quick", nil, findings{other})},
		"a.c does not compile with clang, and your course leaves the fixing to you. Start at line 7.": {
			answer: engine.Answer{Status: engine.Stuck, Checker: "clang", Help: "hint", Errors: findings{other}}},
		"Made 1 fix in a.c, and it now compiles with clang. Now test that it does what you meant.": {
			answer: answer(engine.Fixed, "clang", findings{sure}, nil), made: findings{sure}, passes: true},
		"Made 1 fix in a.c, but it still does not compile with clang. Left out the unsure fix on line 7; if it is what you meant, add --unsure.": {
			answer: answer(engine.Fixed, "clang", findings{sure, other}, nil), made: findings{sure}, leftOut: findings{other}},
		"a.c is unchanged, and does not compile with clang. Left out the unsure fix on line 7; if it is what you meant, add --unsure.": {
			answer: answer(engine.Fixed, "clang", findings{other}, nil), leftOut: findings{other}},
		"With this fix, a.c compiles with clang. The file could not be changed.": {
			answer: answer(engine.Fixed, "clang", findings{sure}, nil), trouble: errors.New("read-only")},
	} {
		if result.name == "" {
			result.name = "a.c"
		}
		if got := lastLine(result); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

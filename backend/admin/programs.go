package admin

import (
	"fmt"
	"slices"
	"strings"

	"cmend/backend/store"
	"cmend/backend/trainer"
	"cmend/internal/submissions"
)

// programsOf gives each NAME.c the NAME.fixed.c beside it as its fix. A fix of no file is a program like any other.
func programsOf(files []submissions.File) (programs []trainer.Program) {
	code := map[string]string{}
	for _, file := range files {
		code[file.Path] = file.Code
	}
	group := grouping(files)
	for _, file := range files {
		if stem, isFix := strings.CutSuffix(file.Path, ".fixed.c"); isFix && code[stem+".c"] != "" {
			continue
		}
		fixed := code[strings.TrimSuffix(file.Path, ".c")+".fixed.c"]
		programs = append(programs, trainer.Program{Name: file.Path, Group: group(file), Code: file.Code, Fixed: fixed})
	}
	return programs
}

// grouping is by student or else by assignment, whichever the paths tell more than one of. Failing both, each
// program stands alone.
func grouping(files []submissions.File) func(submissions.File) string {
	for _, group := range []func(submissions.File) string{
		func(f submissions.File) string { return f.Student },
		func(f submissions.File) string { return f.Assignment },
	} {
		if slices.ContainsFunc(files, func(f submissions.File) bool { return group(f) != group(files[0]) }) {
			return group
		}
	}
	return func(submissions.File) string { return "" }
}

func programsOfPairs(pairs []store.Pair) (programs []trainer.Program) {
	for i, pair := range pairs {
		programs = append(programs, trainer.Program{Name: fmt.Sprintf("kept pair %d", i+1), Group: pair.Visit, Code: pair.Code, Fixed: pair.Fixed})
	}
	return programs
}

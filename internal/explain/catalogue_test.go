package explain

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cmend/internal/edit"
	"cmend/internal/paste"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// constants returns the values of the constants of a type in a package's source, so that none is forgotten here.
func constants(t *testing.T, folder, typeName string) (values []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			name, _ := spec.Type.(*ast.Ident)
			if qualified, ok := spec.Type.(*ast.SelectorExpr); ok {
				name = qualified.Sel
			}
			if text, ok := spec.Values[0].(*ast.BasicLit); ok && text.Kind == token.STRING && name != nil && name.Name == typeName {
				values = append(values, strings.Trim(text.Value, `"`))
			}
		}
	}
	if len(values) == 0 {
		t.Fatalf("%s declares no %s", folder, typeName)
	}
	return values
}

func TestEveryKindOfProblemHasItsText(t *testing.T) {
	for _, kind := range append(constants(t, "../syntax", "Kind"), constants(t, "../source", "Kind")...) {
		if _, ok := Lookup(kind); !ok && kind != string(syntax.PastLimit) { // the engine refuses such a program
			t.Errorf("catalogue.txt has no [%s]", kind)
		}
	}
}

func TestEveryActionHasItsRule(t *testing.T) {
	for _, action := range append(constants(t, "../edit", "Action"), constants(t, "../paste", "Action")...) {
		if byAction[edit.Action(action)] == nil {
			t.Errorf("byAction has no rule for %q", action)
		}
	}
}

func keys() (all []string) {
	for _, match := range regexp.MustCompile(`(?m)^\[(.+)\]$`).FindAllStringSubmatch(catalogue, -1) {
		if match[1] != common {
			all = append(all, match[1])
		}
	}
	return all
}

func TestEveryKeyInTheRulesIsInTheCatalogue(t *testing.T) {
	for _, path := range []string{"classify.go", "tokens.go", "mistakes.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if text, ok := node.(*ast.BasicLit); ok && regexp.MustCompile(`^"[a-z]+-[a-z/-]+"$`).MatchString(text.Value) {
				if key := strings.Trim(text.Value, `"`); section(key) == "" && key != "with-detail" && key != "no-name" {
					t.Errorf("%s names %s, which catalogue.txt lacks", path, key)
				}
			}
		}
	}
}

func TestEntriesAreWhole(t *testing.T) {
	all := keys()
	known := strings.Fields(`name names detail words at old new token after previous before count line opened declared
		declaration character unicode`)
	for i, key := range all {
		if slices.Contains(all[:i], key) {
			t.Errorf("[%s] comes twice", key)
		}
		for _, name := range []string{"message", "hint", "why"} {
			if text := field(key, name); !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
				t.Errorf("[%s] %s is %q, which is no sentence", key, name, text)
			}
		}
		for _, name := range []string{"message", "hint", "why", "change", "advice", "ask"} {
			fill(field(key, name), func(placeholder string) string {
				if !slices.Contains(known, placeholder) {
					t.Errorf("[%s] %s has the unknown {%s}", key, name, placeholder)
				}
				// Each step of help keeps the next one's secret.
				givesFix := placeholder == "new" || placeholder == "declaration" || placeholder == "detail"
				if name == "hint" || givesFix && (name == "message" || name == "why") {
					t.Errorf("[%s] %s gives {%s} away", key, name, placeholder)
				}
				return ""
			})
		}
	}
}

// program makes a whole file of an example.
func program(code string, lesson Lesson, text string) *syntax.Program {
	if lesson.InMain {
		text = "int main(void) {\n" + text + "}\n"
	}
	if !strings.Contains(lesson.Before+lesson.After, "#include") && code != "line-numbers" {
		text = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n" + text
	}
	var dialect source.Dialect
	if code == string(syntax.NotInC89) {
		dialect.Standard = "c89"
	}
	return syntax.Check(text, dialect)
}

// kinds lists a program's errors and warnings. Few examples have a main, so its lack counts only where it is the point.
func kinds(code string, p *syntax.Program) (all []string) {
	for _, problem := range slices.Concat(p.Errors, p.Warnings) {
		if problem.Kind != syntax.NoMain || code == string(syntax.NoMain) {
			all = append(all, string(problem.Kind))
		}
	}
	return all
}

func TestExamplesAreWrongBeforeAndRightAfter(t *testing.T) {
	checked := constants(t, "../syntax", "Kind")
	for _, code := range Codes() {
		lesson, _ := Lookup(code)
		if lesson.Before == "" {
			if !slices.Contains([]string{"utf-16", "too-long-for-deepfix", "too-many-names-for-deepfix", string(source.CompilerError), string(source.ClangOnly)}, code) {
				t.Errorf("[%s] has no example", code)
			}
			continue
		}
		before := kinds(code, program(code, lesson, lesson.Before))
		if len(before) == 0 || slices.Contains(checked, code) && !slices.Contains(before, code) {
			t.Errorf("[%s]: the checker finds %q in\n%s", code, before, lesson.Before)
		}
		if after := kinds(code, program(code, lesson, lesson.After)); len(after) > 0 {
			t.Errorf("[%s]: the checker still finds %q in\n%s", code, after, lesson.After)
		}
	}
}

// Where one edit makes an example's fix, the example must be explained by its own entry.
func TestExamplesGetTheirOwnCodes(t *testing.T) {
	checked, tried := constants(t, "../syntax", "Kind"), 0
	for _, code := range Codes() {
		lesson, _ := Lookup(code)
		if lesson.Before == "" || slices.Contains(checked, code) {
			continue
		}
		var codes []string
		for _, m := range waysBetween(program(code, lesson, lesson.Before), program(code, lesson, lesson.After).Text) {
			codes = append(codes, Code(m))
		}
		if tried += min(len(codes), 1); len(codes) > 0 && !slices.Contains(codes, code) {
			t.Errorf("[%s]: its example is explained as %q", code, codes)
		}
	}
	if tried < 50 {
		t.Errorf("only %d examples are one edit from their fix", tried)
	}
}

func words(text string) (all []string) {
	for _, token := range syntax.Lex(text) {
		all = append(all, token.Text)
	}
	return all
}

// waysBetween returns each single edit that gives a program the tokens of after.
func waysBetween(before *syntax.Program, after string) (ways []Mistake) {
	if len(before.Errors) == 0 {
		return nil
	}
	stage, want := stageOf(before), words(after)
	try := func(action edit.Action, edits []source.Edit) {
		if edits != nil && slices.Equal(words(source.Apply(before.Text, edits)), want) {
			ways = append(ways, Mistake{stage, before.Errors[0], action, edits})
		}
	}
	for _, cleaner := range paste.Cleaners {
		try(cleaner.Action, cleaner.Edits(before.Text))
	}
	for i := range before.Tokens {
		for _, kind := range edit.Catalogue {
			names := []edit.Name{{}}
			if kind.Takes != edit.NoName {
				names = edit.Names(stage.Outline, i, kind.Takes)
			}
			for _, name := range names {
				try(kind.Action, kind.Make(stage.Outline, i, name.Text))
			}
		}
	}
	return ways
}

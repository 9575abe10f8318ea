package explain

import (
	"strings"

	"cmend/internal/edit"
	"cmend/internal/paste"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

type wording struct {
	kind, text string
}

// byAction words the fixes whose action says it all. {old} and {new} are what the first edit takes and
// writes, and {name} is the name in the error.
var byAction = map[edit.Action]wording{
	paste.Fences:      {"markdown-fence", "The lines of backquotes belong to the page that this was copied from, not to C."},
	paste.LineNumbers: {"line-numbers", "The line numbers were copied along with the code, and are not part of it."},
	paste.LookAlikes:  {"look-alike-character", "Copying has brought in characters that only look like C's quotes, signs or spaces."},
	edit.Reorder:      {"wrong-order", "These are the wrong way round: write {new}."},
	edit.Join:         {"extra-space", "This must be written without a space in it."},
	edit.Split:        {"missing-space", "{name} is two words, and needs a space between them."},
	edit.Multiply:     {"missing-operator", "C needs a `*` for every multiplication: write {new}."},
	edit.Parenthesize: {"missing-parentheses", "This needs `(` and `)` around the whole of it."},
	edit.Brace:        {"missing-braces", "An `if` with several statements needs `{` and `}` around them, or its `else` is left alone."},
	edit.Quote:        {"quotes", "The quotes here are missing or misplaced: text goes between two `\"`, and one character between two `'`."},
	edit.Escape:       {"missing-backslash", "A quote or a backslash that is part of the text needs a `\\` in front."},
	edit.JoinLines:    {"string-over-lines", "Text in quotes must end on the line where it starts."},
	edit.Comment:      {"comment", "A comment starts with `//`, or stands between `/*` and `*/`."},
	edit.Power:        {"power", "C has no operator for powers: use `pow`, from `<math.h>`."},
	edit.Resize:       {"missing-array-size", "This array needs a size between its `[` and `]`; check that {new} is enough."},
	edit.Include:      {"missing-include", "{name} comes from the library, and needs {new}."},
	edit.FixDirective: {"directive", "This `#` line is misspelt, or has a sign that does not belong in it."},
	edit.Prototype:    {"prototype", "{name} must be declared before it is called, just as it is defined."},
}

// byToken words the commonest insertions.
var byToken = map[string]wording{
	";": {"missing-semicolon", "A `;` is missing after {before}."},
	",": {"missing-comma", "A `,` is missing after {before}."},
	")": {"missing-parenthesis", "A `(` is never closed: add `)` after {before}."},
	"(": {"missing-parenthesis", "A `(` is missing before {after}."},
	"]": {"missing-bracket", "A `[` is never closed: add `]` after {before}."},
	"[": {"missing-bracket", "A `[` is missing before {after}."},
	"}": {"missing-brace", "A `{` is never closed: its `}` belongs here."},
	"{": {"missing-brace", "A `{` is missing after {before}."},
	"*": {"missing-operator", "A `*` is missing before {after}."},
}

// Fix returns the stable name of the mistake that a step mends, and a sentence about it.
func Fix(step repair.Step) (kind, sentence string) {
	first, program := source.Sorted(step.Edits)[0], step.Before
	old, written := strings.TrimSpace(program.Text[first.Start:first.End]), strings.TrimSpace(first.Text)
	next := program.TokenAt(first.Start)
	w := word(step, old, written)
	return w.kind, strings.NewReplacer(
		"{old}", code(old), "{new}", code(written), "{name}", code(step.Problem.Name),
		"{before}", code(phraseBefore(program, next)), "{after}", code(program.Tokens[next].Text),
		"{problem}", problemClause(step.Problem.Diagnostic),
	).Replace(w.text)
}

func word(step repair.Step, old, written string) wording {
	problem := step.Problem
	if w, ok := byAction[step.Action]; ok {
		if step.Action == edit.FixDirective && strings.HasPrefix(written, "#include") {
			w.text = "This line should read {new}."
		}
		return w
	}
	switch step.Action {
	case edit.Declare:
		if problem.Kind == syntax.Undeclared {
			return wording{"undeclared", "{name} is used without having been declared: give it a type before its first use."}
		}
		return wording{"undeclared", "A variable is used without having been declared: give it a type before its first use."}
	case edit.Rename:
		if old == problem.Name && problem.Kind != syntax.MisspeltMain && problem.Kind != syntax.Redeclared {
			return wording{"misspelt-name", "Nothing here is called {old}; it looks like {new} was meant."}
		}
		return wording{"misspelt-name", "{old} looks like a slip for {new}."}
	case edit.Retype:
		return wording{"wrong-type", "{problem}, so this declaration has to change."}
	case edit.Cast:
		if old == "" {
			return wording{"cast", "{problem}: `(int)` makes a whole number of it."}
		}
		return wording{"cast", "To convert a value, the type goes in parentheses: {new}."}
	case edit.Delete:
		return deletion(step, old)
	case edit.Replace:
		if old == "=" && written == "==" {
			return wording{"assignment-for-comparison", "`=` stores a value; to compare two, write `==`."}
		}
		if len(step.Edits) > 1 {
			return wording{"wrong-brackets", "This needs another kind of bracket: {new}, not {old}."}
		}
		return wording{"wrong-token", "{old} should be {new} here."}
	}
	if w, ok := byToken[written]; ok && old == "" {
		return w
	}
	switch {
	case old != "":
		return wording{"wrong-token", "{old} should be {new} here."}
	case problem.Kind == syntax.Undeclared && written == "int":
		return wording{"undeclared", "{name} is used without having been declared: give it a type before its first use."}
	case problem.Kind == syntax.Expected || problem.Kind == syntax.ExpectedExpression:
		return wording{"missing-token", "{new} is missing before {after}."}
	}
	return wording{"missing-token", "{problem}: add {new}."}
}

func deletion(step repair.Step, old string) wording {
	switch kind := step.Problem.Kind; {
	case len(step.Edits) > 1:
		return wording{"extra-brackets", "This {old} and its partner do not belong here."}
	case old == ";" && kind == syntax.ElseWithoutIf:
		return wording{"extra-semicolon", "This `;` ends the `if` too early, which leaves its `else` alone."}
	case old == ";" && kind == syntax.OutsideFunction:
		return wording{"extra-semicolon", "This `;` cuts the function off from its body."}
	case old == "}" || old == ")" || old == "]" || old == "{" || old == "(" || old == "[":
		return wording{"extra-bracket", "This {old} has no partner, so it is one too many."}
	case kind == syntax.Expected || kind == syntax.ExpectedExpression || kind == syntax.ExpectedName || kind == syntax.StrayCharacter:
		return wording{"extra-token", "This {old} does not belong here."}
	}
	return wording{"extra-token", "{problem}: take out {old}."}
}

const longestPhrase = 28 // bytes

// phraseBefore is the last few tokens before token next, within one statement and line.
func phraseBefore(program *syntax.Program, next int) string {
	if next == 0 {
		return ""
	}
	first, end := next-1, program.Tokens[next-1].End
	for i := first; i >= 0 && end-program.Tokens[i].Start <= longestPhrase; i-- {
		if program.Tokens[i].StartsLine || program.Facts[i].StartsStatement {
			first = i
			break
		}
	}
	return program.Text[program.Tokens[first].Start:end]
}

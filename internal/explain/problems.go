// Package explain holds what the student reads: one plain sentence for each mistake.
package explain

import (
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// problems says what is wrong. {name} and {detail} stand for a diagnostic's fields.
var problems = map[source.Kind]string{
	syntax.StrayCharacter:    "{name} has no meaning in C outside quotes",
	syntax.UnclosedString:    "This line has a `\"` without its partner",
	syntax.UnclosedCharacter: "This line has a `'` without its partner",
	syntax.UnclosedComment:   "This comment is never closed with `*/`",
	syntax.MalformedNumber:   "{name} is neither a number nor a name",
	syntax.MalformedLiteral:  "{name} is empty, or has a `\\` that is not followed by what it needs",

	syntax.BadDirective:   "C cannot read this {name} line",
	syntax.BadInclude:     "`#include` needs a file's name between `<` and `>`, or in quotes",
	syntax.MissingHeader:  "There is no header called {name} in the library or among your files",
	syntax.ErrorDirective: "The program stops its own compilation here, with {name}",
	syntax.UnmatchedIf:    "This {name} has no partner: each `#if` needs one `#endif`",
	syntax.MacroArguments: "The macro {name} does not get the arguments that its `#define` asks for",

	syntax.Expected:           "C expects {name} after this",
	syntax.ExpectedExpression: "A value is missing before {name}",
	syntax.ExpectedName:       "A name is missing before {name}",
	syntax.ExpectedType:       "A type is missing before {name}",
	syntax.OutsideFunction:    "This code is outside any function",
	syntax.UnclosedBrace:      "This `{` is never closed",
	syntax.UnopenedBrace:      "This `}` has no `{` to close",
	syntax.ElseWithoutIf:      "This `else` does not come straight after an `if` and its statement",
	syntax.Misplaced:          "This {name} is outside any loop or `switch` that it could belong to",
	syntax.NotInC89:           "In C89, which your course uses, a variable cannot be declared inside `for (`",

	syntax.Undeclared:     "{name} is used here without having been declared",
	syntax.UnknownType:    "{name} is not the name of a type",
	syntax.Redeclared:     "{name} has already been declared",
	syntax.Conflicting:    "This does not match how {name} was declared or called earlier",
	syntax.UndefinedLabel: "This function has no label called {name}",
	syntax.MisspeltMain:   "A program starts at a function called `main`, and this one is called {name}",
	syntax.NoMember:       "This struct has no member called {name}",
	source.Undefined:      "{name} is not defined in this program or in the library",

	syntax.BadType:          "{name} does not fit in this declaration",
	syntax.IncompleteType:   "C does not know how large this is, as its type is `void` or has not been defined",
	syntax.MissingArraySize: "This array needs a size between its `[` and `]`",
	syntax.BadArraySize:     "An array's size must be a whole number that is not negative",
	syntax.BadInitializer:   "This starting value does not fit what is being declared",
	syntax.InitializedVLA:   "{name} cannot be given starting values, because its size is a variable",
	syntax.JumpPastVLA:      "This jumps past the declaration of {name}, whose size is a variable",
	syntax.NotConstant:      "C needs a constant here, one that is known before the program runs",
	syntax.DuplicateCase:    "This `switch` already has this {name}",
	syntax.NotAssignable:    "{name} needs a variable, and here it has a computed value",
	syntax.ArrayAssigned:    "A whole array cannot be assigned, only its elements",
	syntax.ReadOnly:         "This changes something that was declared `const`",
	syntax.BadOperands:      "{name} does not work on values of these types",
	syntax.NotArray:         "What stands before this `[` is not an array",
	syntax.NotInteger:       "{name} needs a whole number",
	syntax.NotFunction:      "What stands before this `(` is not a function",
	syntax.NotPointer:       "{name} needs a pointer",
	syntax.NotStruct:        "The member {name} is taken from something that is not a struct",
	syntax.TooFewArguments:  "{name} needs more arguments than it gets here",
	syntax.TooManyArguments: "{name} gets more arguments here than it takes",
	syntax.Incompatible:     "This value has a type that cannot be used here",
	syntax.VoidValue:        "This uses the result of something that gives none (`void`)",

	syntax.ImplicitFunction:    "{name} is called without having been declared, which gcc 14 and later reject",
	syntax.ImplicitInt:         "{name} is declared without a type, which gcc 14 and later reject",
	syntax.IntConversion:       "This mixes up a pointer and a number, which gcc 14 and later reject",
	syntax.IncompatiblePointer: "This points to another type than is needed here, which gcc 14 and later reject",
	syntax.ReturnMismatch:      "This `return` does not match its function's type, which gcc 14 and later reject",
	syntax.NestedFunction:      "{name} is defined inside another function, which only gcc allows",
	syntax.NoMain:              "There is no `main` function, so this file cannot run by itself",

	source.CompilerError: "The compiler says: {detail}",
	source.ClangOnly:     "clang could not confirm this program, though gcc should accept it: {detail}",
}

// Problem says what a diagnostic means.
func Problem(d source.Diagnostic) string {
	return problemClause(d) + "."
}

func problemClause(d source.Diagnostic) string {
	text := problems[d.Kind]
	if d.Kind == syntax.ImplicitFunction && d.Detail != "" {
		text = "{name} is called without `#include <{detail}>`, which gcc 14 and later reject"
	}
	return strings.NewReplacer("{name}", code(d.Name), "{detail}", strings.TrimSuffix(d.Detail, ".")).Replace(text)
}

const longestQuote = 48 // characters

// code quotes a piece of the program, on one line.
func code(text string) string {
	if text == "" {
		return "the end of the file"
	}
	if text == "`" {
		return "A backquote"
	}
	runes := []rune(strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " "))
	if len(runes) > longestQuote {
		runes = append(runes[:longestQuote-1], '…')
	}
	return "`" + string(runes) + "`"
}

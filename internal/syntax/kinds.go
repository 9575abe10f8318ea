package syntax

import "cmend/internal/source"

// The errors of the quick checker. It also reports source.Undefined.
const (
	// Reading the text.
	StrayCharacter    source.Kind = "stray-character"
	UnclosedString    source.Kind = "unclosed-string"
	UnclosedCharacter source.Kind = "unclosed-character"
	UnclosedComment   source.Kind = "unclosed-comment"
	MalformedNumber   source.Kind = "malformed-number"
	MalformedLiteral  source.Kind = "malformed-literal"

	// Preprocessing.
	BadDirective   source.Kind = "bad-directive"
	BadInclude     source.Kind = "bad-include"
	MissingHeader  source.Kind = "missing-header"
	ErrorDirective source.Kind = "error-directive"
	UnmatchedIf    source.Kind = "unmatched-if"
	MacroArguments source.Kind = "macro-arguments"

	// Grammar.
	Expected           source.Kind = "expected" // Name is the token that should come next
	ExpectedExpression source.Kind = "expected-expression"
	ExpectedName       source.Kind = "expected-name"
	ExpectedType       source.Kind = "expected-type"
	OutsideFunction    source.Kind = "outside-function"
	UnclosedBrace      source.Kind = "unclosed-brace"
	UnopenedBrace      source.Kind = "unopened-brace"
	ElseWithoutIf      source.Kind = "else-without-if"
	Misplaced          source.Kind = "misplaced" // break, continue, case or default
	NotInC89           source.Kind = "not-in-c89"

	// Names.
	Undeclared     source.Kind = "undeclared"
	UnknownType    source.Kind = "unknown-type"
	Redeclared     source.Kind = "redeclared"
	Conflicting    source.Kind = "conflicting-types"
	UndefinedLabel source.Kind = "undefined-label"
	MisspeltMain   source.Kind = "misspelt-main"
	NoMember       source.Kind = "no-member"

	// Types.
	BadType          source.Kind = "bad-type"
	IncompleteType   source.Kind = "incomplete-type"
	MissingArraySize source.Kind = "missing-array-size"
	BadArraySize     source.Kind = "bad-array-size"
	BadInitializer   source.Kind = "bad-initializer"
	InitializedVLA   source.Kind = "initialized-variable-array"
	JumpPastVLA      source.Kind = "jump-past-variable-array"
	NotConstant      source.Kind = "not-constant"
	DuplicateCase    source.Kind = "duplicate-case"
	NotAssignable    source.Kind = "not-assignable"
	ArrayAssigned    source.Kind = "array-assigned"
	ReadOnly         source.Kind = "read-only"
	BadOperands      source.Kind = "bad-operands"
	NotArray         source.Kind = "not-array"
	NotInteger       source.Kind = "not-integer"
	NotFunction      source.Kind = "not-function"
	NotPointer       source.Kind = "not-pointer"
	NotStruct        source.Kind = "not-struct"
	TooFewArguments  source.Kind = "too-few-arguments"
	TooManyArguments source.Kind = "too-many-arguments"
	Incompatible     source.Kind = "incompatible-types"
	VoidValue        source.Kind = "void-value"

	// PastLimit says that the program is nested or expands past the limits in check.go.
	PastLimit source.Kind = "past-limit"
)

// The warnings. gcc 14 rejects the first five, and clang rejects a nested function.
const (
	ImplicitFunction    source.Kind = "implicit-function" // Detail is the header that declares it, if one does
	ImplicitInt         source.Kind = "implicit-int"
	IntConversion       source.Kind = "int-conversion"
	IncompatiblePointer source.Kind = "incompatible-pointer"
	ReturnMismatch      source.Kind = "return-mismatch"
	NestedFunction      source.Kind = "nested-function"
	NoMain              source.Kind = "no-main"
)

// The warnings about code that compiles and is probably wrong. Each comment says what Name is.
const (
	ScanfWithoutAddress   source.Kind = "scanf-without-address"   // the variable
	FormatMismatch        source.Kind = "format-mismatch"         // the conversion; Detail is the one that fits, if one does
	FormatCount           source.Kind = "format-count"            // the function; Detail is "few" or "many" arguments
	AssignmentInCondition source.Kind = "assignment-in-condition" // the target
	EmptyBody             source.Kind = "empty-body"              // if, for or while
	MisleadingIndentation source.Kind = "misleading-indentation"  // the keyword
	IntegerDivision       source.Kind = "integer-division"        // the division's text
	ReadBeforeSet         source.Kind = "read-before-set"         // the variable
	StringComparison      source.Kind = "string-comparison"       // the operator
	ChainedComparison     source.Kind = "chained-comparison"      // its text
	CaretAsPower          source.Kind = "caret-as-power"          // its text
	PastArrayEnd          source.Kind = "past-array-end"          // the array
	MissingReturn         source.Kind = "missing-return"          // the function
	Gets                  source.Kind = "gets"                    // gets
	NoEffect              source.Kind = "no-effect"               // the expression's text
	FunctionNotCalled     source.Kind = "function-not-called"     // the function
)

// FailsStrictBuild says whether gcc 14, or gcc -Wall -Werror, rejects what a kind of warning points at.
func FailsStrictBuild(kind source.Kind) bool {
	switch kind {
	case ImplicitFunction, ImplicitInt, IntConversion, IncompatiblePointer, ReturnMismatch,
		ScanfWithoutAddress, FormatMismatch, FormatCount, AssignmentInCondition, MisleadingIndentation, ReadBeforeSet,
		StringComparison, ChainedComparison, MissingReturn, Gets, NoEffect, FunctionNotCalled:
		return true
	}
	return false
}

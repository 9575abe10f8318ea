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

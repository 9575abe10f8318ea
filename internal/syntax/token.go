package syntax

import "cmend/internal/source"

// Kind is a kind of token. Trained models know kinds by number, so new ones go at the end.
type Kind uint8

// Tokens whose text varies.
const (
	EOF Kind = iota
	Name
	Integer
	Floating
	Character
	String
	HeaderName   // <stdio.h>, in an #include
	BadNumber    // 3x, 08
	Stray        // a character that C has no use for
	OpenComment  // a /* without its */, to the end of the text
	Quote        // a " with no partner on its line; the rest of the line is read as code
	Apostrophe   // the same for '
	Backslash    // outside a literal
	endOfMacro   // in the preprocessor's input only
	firstSpelled // from here on, a kind has one spelling
)

// Punctuation.
const (
	LParen Kind = firstSpelled + iota
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Semicolon
	Comma
	Dot
	Arrow
	Question
	Colon
	Ellipsis
	Hash
	HashHash
	Increment
	Decrement
	Not
	Tilde
	Star
	Slash
	Percent
	Plus
	Minus
	ShiftLeft
	ShiftRight
	Less
	Greater
	LessEqual
	GreaterEqual
	Equal
	NotEqual
	And
	Xor
	Or
	AndAnd
	OrOr
	Assign
	StarAssign // the ten compound assignments are in the order of compoundOperators
	SlashAssign
	PercentAssign
	PlusAssign
	MinusAssign
	ShiftLeftAssign
	ShiftRightAssign
	AndAssign
	XorAssign
	OrAssign
	firstKeyword
)

// Keywords.
const (
	KwIf Kind = firstKeyword + iota
	KwElse
	KwFor
	KwWhile
	KwDo
	KwSwitch
	KwCase
	KwDefault
	KwBreak
	KwContinue
	KwReturn
	KwGoto
	KwSizeof
	KwAlignof
	KwGeneric
	KwStaticAssert
	KwAsm
	KwExtension
	KwVoid // from here on, a keyword can start a declaration
	KwChar
	KwShort
	KwInt
	KwLong
	KwFloat
	KwDouble
	KwSigned
	KwUnsigned
	KwBool
	KwComplex
	KwInt128
	KwStruct
	KwUnion
	KwEnum
	KwTypeof
	KwConst
	KwVolatile
	KwRestrict
	KwAtomic
	KwAttribute
	KwAlignas
	KwTypedef
	KwExtern
	KwStatic
	KwAuto
	KwRegister
	KwInline
	KwNoreturn
	KwThreadLocal
	kindCount
)

// spelled lists every kind with one spelling, in the order of the constants.
const spelled = `( ) [ ] { } ; , . -> ? : ... # ## ++ -- ! ~ * / % + - << >> < > <= >= == != & ^ | && ||
	= *= /= %= += -= <<= >>= &= ^= |=
	if else for while do switch case default break continue return goto sizeof _Alignof _Generic _Static_assert
	__asm__ __extension__ void char short int long float double signed unsigned _Bool _Complex __int128
	struct union enum __typeof__ const volatile restrict _Atomic __attribute__ _Alignas
	typedef extern static auto register inline _Noreturn _Thread_local`

// Token is one token of a text. The bytes between two tokens are blanks and comments.
type Token struct {
	source.Span
	// Text is the spelling, less any line splices, with trigraphs replaced.
	Text string
	// Index is the token's place among the tokens of the program. A token that comes out of a macro
	// or a header has the index of the macro's name or the #include.
	Index int32
	Kind  Kind
	// StartsLine says that only blanks and comments precede the token on its line.
	StartsLine bool
	expanded   bool // it does not stand in the program's text at Index
	frozen     bool // it names a macro that was being expanded when it was read, and so never expands
}

// Spelling is the text of a punctuator or keyword, and empty for other kinds.
func (k Kind) Spelling() string {
	if k < firstSpelled {
		return ""
	}
	return spellings[k-firstSpelled]
}

// IsKeyword says whether k is a keyword.
func (k Kind) IsKeyword() bool { return k >= firstKeyword }

// IsWord says whether k is a name or a keyword.
func (k Kind) IsWord() bool { return k == Name || k.IsKeyword() }

// IsTypeWord says whether k is one of the keywords that name a basic type.
func (k Kind) IsTypeWord() bool { return KwVoid <= k && k <= KwInt128 }

// IsLiteral says whether k is a number, a character or a string, well formed or not.
func (k Kind) IsLiteral() bool { return Integer <= k && k <= String || k == BadNumber }

// IsAssignment says whether k is = or a compound assignment.
func (k Kind) IsAssignment() bool { return Assign <= k && k <= OrAssign }

// IsBinary says whether k is a binary operator other than an assignment or the comma.
func (k Kind) IsBinary() bool { return Star <= k && k <= OrOr }

// Keywords returns the keywords of C99 that do not start with an underscore.
func Keywords() []string {
	var words []string
	for k := firstKeyword; k < kindCount; k++ {
		if k.Spelling()[0] != '_' {
			words = append(words, k.Spelling())
		}
	}
	return words
}

// Precedence is how tightly a binary operator holds its operands, from 1 for || to 10 for *. It is 0 for other kinds.
func (k Kind) Precedence() int { return int(precedence[k]) }

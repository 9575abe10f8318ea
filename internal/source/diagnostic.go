package source

// Kind is the stable name of a kind of diagnostic. The quick checker's are declared in package syntax.
type Kind string

// The kinds that a real compiler reports.
const (
	// CompilerError carries the compiler's own words in Detail.
	CompilerError Kind = "compiler-error"
	// ClangOnly is an error of clang's, or a lack of the sandbox's, in code that gcc accepts on Linux.
	// Detail says what it is. It is reported and never edited.
	ClangOnly Kind = "clang-only"
	// Undefined is a function or variable, Name, that the linker finds nowhere.
	Undefined Kind = "undefined"
)

// Diagnostic is one thing that a checker found.
type Diagnostic struct {
	Kind Kind
	Span
	// Name is the name or token that the diagnostic is about, if any.
	Name string
	// Detail is a second name, or a compiler's message, as the Kind says.
	Detail string
}

// Package class holds what the server and the instructor's side of it hand to each other, so that the server need
// not import the database.
package class

// Seen is one answered request for a fix, cached or not.
type Seen struct {
	Client     string // the id that a page made up for one visit; may be empty
	Assignment string // as the page named it; may be empty
	Code       string
	Told       bool     // the page was showing that code is kept
	Passes     bool     // Code compiles as it is
	Kinds      []string // of its mistakes and warnings, each once
}

// Model is a fine-tuned edit model. Its bytes are shared, and must not be changed.
type Model struct {
	ID      string // the SHA-256 of Weights, in hex
	Weights []byte // float32
	Browser []byte // the same model in int8
}

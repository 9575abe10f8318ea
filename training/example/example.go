// Package example holds what the data makes and the network learns from.
package example

import (
	"cmend/internal/model"
	"cmend/internal/model/sequence"
)

// Example is the window around one error, and the edits that mend it.
type Example struct {
	Tokens model.Rows
	// Right holds every choice that gives the wanted program. The loss is -log of their summed probability.
	Right []Choice
	// Questions train the name head. Most examples have none.
	Questions []Question
}

// Choice is one edit at one token of the window.
type Choice struct {
	Position, Edit int
}

// Question asks which of the names belongs at a position of the window.
type Question struct {
	Position int
	Names    model.Rows
	Right    int
}

// Sequence is an example for an encoder and decoder.
type Sequence struct {
	sequence.Input
	Output []int32 // without its End
	// Guides, unless it is empty, has for each symbol and for End the input token to attend to, or -1.
	Guides []int32
}

// Package example holds what the data makes and the network learns from.
package example

import "cmend/internal/model"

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

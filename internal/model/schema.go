// Package model runs the edit model. It knows features and edits by number, and nothing of C.
package model

// Feature is one small integer that describes a token or a name. Each value has an embedding.
type Feature struct {
	Name   string `json:"name"`
	Values int    `json:"values"` // at most 256
}

// Edit is one column of the model's output.
type Edit struct {
	Name string `json:"name"`
	// Share is how often the edit was right in the training data. The network does not use it.
	Share float32 `json:"share"`
}

// Schema says what a model reads and writes. It is stored with the weights.
type Schema struct {
	Token []Feature `json:"token"`
	Name  []Feature `json:"name"`
	Edits []Edit    `json:"edits"`
}

// Rows holds one row of feature values for each token of a window, or for each name.
// A model reads the first columns, as many as its schema has features, so that it still runs after
// features have been appended.
type Rows struct {
	Width  int
	Values []uint8 // [Len, Width]
}

// Len is the number of rows.
func (r Rows) Len() int {
	if r.Width == 0 {
		return 0
	}
	return len(r.Values) / r.Width
}

// Row returns row i.
func (r Rows) Row(i int) []uint8 {
	return r.Values[i*r.Width : (i+1)*r.Width]
}

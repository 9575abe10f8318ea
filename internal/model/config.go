package model

import (
	"errors"
	"fmt"
	"slices"
)

// Config is the size of the network.
type Config struct {
	Width       int `json:"width"` // of a token's state; a multiple of Heads
	Layers      int `json:"layers"`
	Heads       int `json:"heads"`
	FeedForward int `json:"feedForward"` // width of a layer's hidden part
}

// DefaultConfig is two layers of width 64.
func DefaultConfig() Config {
	return Config{Width: 64, Layers: 2, Heads: 4, FeedForward: 192}
}

// Sizes that Config does not set.
const (
	convolutionTaps = 5
	nameWidthFactor = 2 // the name head's hidden width, in multiples of Config.Width
)

// Limits far above any useful model, which keep a damaged file from overflowing a size.
const (
	maxWidth    = 1 << 13
	maxLayers   = 64
	maxFeatures = 256
	maxEdits    = 1 << 14
)

func (c Config) validate() error {
	for _, size := range []struct {
		name         string
		value, limit int
	}{
		{"width", c.Width, maxWidth},
		{"number of layers", c.Layers, maxLayers},
		{"number of heads", c.Heads, maxWidth},
		{"feed-forward size", c.FeedForward, maxWidth},
	} {
		if size.value < 1 || size.value > size.limit {
			return fmt.Errorf("the %s is %d, and must be from 1 to %d", size.name, size.value, size.limit)
		}
	}
	if c.Width%c.Heads != 0 {
		return fmt.Errorf("the width, %d, must be a multiple of the number of heads, %d", c.Width, c.Heads)
	}
	return nil
}

func (s Schema) validate() error {
	if len(s.Token) == 0 || len(s.Name) == 0 || len(s.Edits) == 0 {
		return errors.New("the schema needs at least one token feature, one name feature and one edit")
	}
	if len(s.Token) > maxFeatures || len(s.Name) > maxFeatures || len(s.Edits) > maxEdits {
		return fmt.Errorf("the schema may have at most %d features of each kind and %d edits", maxFeatures, maxEdits)
	}
	for _, f := range slices.Concat(s.Token, s.Name) {
		if f.Values < 1 || f.Values > 256 {
			return fmt.Errorf("the feature %q has %d values, and must have from 1 to 256", f.Name, f.Values)
		}
	}
	return nil
}

// Matches says whether both schemas have the same features and edits. Shares may differ.
func (s Schema) Matches(other Schema) bool {
	return slices.Equal(s.Token, other.Token) && slices.Equal(s.Name, other.Name) &&
		slices.EqualFunc(s.Edits, other.Edits, func(a, b Edit) bool { return a.Name == b.Name })
}

// EmbeddingRows appends to dst the rows of an embedding table that the values select. The table
// holds every value of the first feature, then every value of the second, and so on. A value that
// the feature does not have selects nothing, and so does a feature that has no value.
func EmbeddingRows(dst []int32, features []Feature, values []uint8) []int32 {
	first := 0
	for i, value := range values[:min(len(values), len(features))] {
		if int(value) < features[i].Values {
			dst = append(dst, int32(first+int(value)))
		}
		first += features[i].Values
	}
	return dst
}

// CountValues is the number of rows in the embedding table of some features.
func CountValues(features []Feature) (n int) {
	for _, f := range features {
		n += f.Values
	}
	return n
}

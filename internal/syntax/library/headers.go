package library

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// HeaderSet is a set of the library's headers. Its zero value is empty.
type HeaderSet struct {
	// Bit i stands for line i of headers.txt.
	low, high uint64
}

// Union returns the headers that are in either set.
func (s HeaderSet) Union(other HeaderSet) HeaderSet {
	return HeaderSet{s.low | other.low, s.high | other.high}
}

// Meets says whether the sets share a header.
func (s HeaderSet) Meets(other HeaderSet) bool {
	return s.low&other.low|s.high&other.high != 0
}

//go:embed headers.txt
var headersText string

var headerNames = sync.OnceValue(func() []string { return strings.Fields(headersText) })

// HeaderNames returns the library's headers, the ones that beginners use most first.
func HeaderNames() []string {
	return slices.Clone(headerNames())
}

// Header returns the set of the one header that #include names so, such as "stdio.h", and whether there is one.
func Header(name string) (HeaderSet, bool) {
	switch i := slices.Index(headerNames(), name); {
	case i < 0:
		return HeaderSet{}, false
	case i < 64:
		return HeaderSet{low: 1 << i}, true
	default:
		return HeaderSet{high: 1 << (i - 64)}, true
	}
}

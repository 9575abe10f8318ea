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
	bits uint64
}

// Union returns the headers that are in either set.
func (s HeaderSet) Union(other HeaderSet) HeaderSet {
	return HeaderSet{s.bits | other.bits}
}

// Meets says whether the sets share a header.
func (s HeaderSet) Meets(other HeaderSet) bool {
	return s.bits&other.bits != 0
}

//go:embed headers.txt
var headersText string

// othersText lists the rest of the headers that come with glibc and gcc.
//
//go:embed others.txt
var othersText string

var headerNames = sync.OnceValue(func() []string { return strings.Fields(headersText) })

// HeaderNames returns the headers whose names the table holds, the ones that beginners use most first.
func HeaderNames() []string {
	return slices.Clone(headerNames())
}

// Header returns the set of the one header that #include names so, such as "stdio.h", and whether Linux has
// it. The set is empty for a header that Linux has and the table does not cover, such as termios.h.
func Header(name string) (HeaderSet, bool) {
	if i := slices.Index(headerNames(), name); i >= 0 {
		return HeaderSet{1 << i}, true
	}
	isKernels := strings.HasPrefix(name, "linux/") || strings.HasPrefix(name, "asm/")
	return HeaderSet{}, isKernels || slices.Contains(strings.Fields(othersText), name)
}

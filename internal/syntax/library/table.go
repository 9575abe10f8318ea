package library

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// namesText has a line for each entry, sorted by name. Its fields have tabs between them: the name, a letter
// for the kind, the home, the two sets of headers, and the text.
//
//go:embed names.txt
var namesText string

// symbolsText lists what the libc and libm of glibc 2.36 export, but for their internals; and the few functions,
// such as alloca, that glibc has as macros.
//
//go:embed symbols.txt
var symbolsText string

type table struct {
	all    []Entry
	byName map[string][]Entry
	homes  map[string]string
}

// The tables are indexed on first use, so that importing the package costs nothing.
var (
	names   = sync.OnceValue(readNames)
	symbols = sync.OnceValue(readSymbols)
)

func readNames() table {
	count := strings.Count(namesText, "\n")
	t := table{make([]Entry, 0, count), make(map[string][]Entry, count), make(map[string]string, count)}
	for line := range strings.Lines(namesText) {
		rest := strings.TrimSuffix(line, "\n")
		field := func() (text string) {
			text, rest, _ = strings.Cut(rest, "\t")
			return text
		}
		name, kind, home := field(), Kind(strings.Index(kindLetters, field())), field()
		headers, gnuHeaders := readSet(field()), readSet(field())
		t.all = append(t.all, Entry{name, kind, rest, headers, gnuHeaders})
		end := len(t.all)
		t.byName[name] = t.all[end-1-len(t.byName[name]) : end : end]
		if home != "" {
			t.homes[name] = home
		}
	}
	return t
}

// readSet reads a HeaderSet that is written as one hexadecimal number.
func readSet(digits string) HeaderSet {
	bits, _ := strconv.ParseUint(digits, 16, 64) // the generator wrote it
	return HeaderSet{bits}
}

func readSymbols() map[string]bool {
	set := make(map[string]bool, strings.Count(symbolsText, "\n"))
	for name := range strings.FieldsSeq(symbolsText) {
		set[name] = true
	}
	return set
}

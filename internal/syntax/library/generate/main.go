// Command generate writes names.txt, from the headers that the sandbox's clang checks programs against.
// Run it through go generate, after make has built the assets.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"os"
	"regexp"
	"slices"
	"strings"

	"cmend/internal/clang"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// The letters of the table's kinds.
const (
	function = 'f'
	variable = 'v'
	typedef  = 't'
	tag      = 's'
	constant = 'c'
	macro    = 'm'
)

type entry struct {
	name string
	kind byte
	text string
}

// standards index a visibility.
var standards = [...]string{"c99", "gnu99"}

// visibility has a bit for each header that declares an entry, under each of standards.
type visibility [len(standards)]uint64

var (
	// public matches the names that a program may use. The others are kept only where an entry needs them.
	public     = regexp.MustCompile(`^(?:(?:struct|union) [a-zA-Z]\w*|[a-zA-Z]\w*|_(?:exit|Exit|IO.BF|SC_\w+|Complex_I))$`)
	identifier = regexp.MustCompile(`\b(?:(?:struct|union) )?[A-Za-z_]\w*`)
)

func main() {
	if err := generate(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func generate(ctx context.Context) error {
	headers := library.HeaderNames()
	if len(headers) > 64 {
		return errors.New("headers.txt lists more headers than a HeaderSet has bits")
	}
	box, err := sandbox.New(ctx, sandbox.Options{})
	if err != nil {
		return err
	}
	table := map[entry]visibility{}
	for h, header := range headers {
		for s, standard := range standards {
			entries, err := readHeader(ctx, box, header, standard)
			if err != nil {
				return fmt.Errorf("%s as %s: %w", header, standard, err)
			}
			for _, e := range entries {
				seen := table[e]
				seen[s] |= 1 << h
				table[e] = seen
			}
		}
	}
	return errors.Join(os.WriteFile("names.txt", []byte(format(table, headers)), 0o644), box.Close())
}

// readHeader returns what one #include declares.
func readHeader(ctx context.Context, runner clang.Runner, header, standard string) ([]entry, error) {
	include := "#include <" + header + ">\n"
	var outputs []string
	for _, run := range [][]string{{"", "-E", "-dM"}, {include, "-E", "-dM"}, {include, "-ast-dump=json"}} {
		job := clang.LinuxJob(source.Dialect{Standard: standard}, append(run[1:], "/header.c")...)
		job.Files["/header.c"] = []byte(run[0])
		result, err := runner.Run(ctx, job)
		if err != nil {
			return nil, err
		}
		if result.ExitCode != 0 {
			return nil, errors.New(string(result.Stderr))
		}
		outputs = append(outputs, string(result.Stdout))
	}
	declared, err := readDeclarations(outputs[2])
	if err != nil {
		return nil, err
	}
	return needed(append(declared, readMacros(outputs[1], outputs[0], declared)...)), nil
}

// needed returns the public entries, and those that their texts name.
func needed(entries []entry) []entry {
	byName := map[string][]entry{}
	for _, e := range entries {
		byName[e.name] = append(byName[e.name], e)
	}
	var kept []entry
	var keep func(name string)
	keep = func(name string) {
		named := byName[name]
		delete(byName, name)
		for _, e := range named {
			kept = append(kept, e)
			for _, used := range identifier.FindAllString(e.text, -1) {
				keep(used)
			}
		}
	}
	for _, e := range entries {
		if public.MatchString(e.name) {
			keep(e.name)
		}
	}
	return kept
}

func format(table map[entry]visibility, headers []string) string {
	// A name's home is the first header to declare it, under the first standard in which any does.
	anywhere := map[string]visibility{}
	for e, seen := range table {
		anywhere[e.name] = visibility{anywhere[e.name][0] | seen[0], anywhere[e.name][1] | seen[1]}
	}
	var out strings.Builder
	for _, e := range slices.SortedFunc(maps.Keys(table), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind), cmp.Compare(a.text, b.text))
	}) {
		home := ""
		if public.MatchString(e.name) {
			home = headers[bits.TrailingZeros64(cmp.Or(anywhere[e.name][0], anywhere[e.name][1]))]
		}
		fmt.Fprintf(&out, "%s\t%c\t%s\t%x\t%x\t%s\n", e.name, e.kind, home, table[e][0], table[e][1], e.text)
	}
	return out.String()
}

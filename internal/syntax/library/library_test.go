package library

import (
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestEntries(t *testing.T) {
	for _, want := range []Entry{
		{Name: "printf", Kind: Function, Text: "int (const char *, ...)"},
		{Name: "stdin", Kind: Variable, Text: "struct _IO_FILE *"},
		{Name: "size_t", Kind: Typedef, Text: "unsigned long"},
		{Name: "struct __div_t", Kind: Tag, Text: "{ int quot; int rem; }"},
		{Name: "EOF", Kind: Macro, Text: " (-1)"},
		{Name: "isalpha", Kind: Function, Text: "int (int)"},
	} {
		if got := Lookup(want.Name); len(got) != 1 || got[0].Kind != want.Kind || got[0].Text != want.Text {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if got := Lookup("pritnf"); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestVisibility(t *testing.T) {
	for _, c := range []struct {
		header, name string
		c99, gnu99   bool
	}{
		{"stdio.h", "gets", true, true},
		{"stdio.h", "getline", false, true},
		{"stdio.h", "bool", false, false},
		{"stdlib.h", "time", false, false},
		{"string.h", "index", false, true},
		{"math.h", "y1", false, true},
		{"math.h", "M_PI", false, true},
		{"inttypes.h", "int32_t", true, true},
		{"sys/wait.h", "waitpid", true, true},
		{"time.h", "struct tm", true, true},
	} {
		set, _ := Header(c.header)
		var c99, gnu99 HeaderSet
		for _, entry := range Lookup(c.name) {
			c99, gnu99 = c99.Union(entry.Headers), gnu99.Union(entry.GNUHeaders)
		}
		if c99.Meets(set) != c.c99 || gnu99.Meets(set) != c.gnu99 {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestHeader(t *testing.T) {
	for name, want := range map[string][2]bool{
		"stdio.h": {true, true}, "termios.h": {true, false}, "linux/input.h": {true, false}, "conio.h": {}, "": {},
	} {
		if set, exists := Header(name); exists != want[0] || set.Meets(set) != want[1] {
			t.Errorf("%q: got %v, %v", name, set, exists)
		}
	}
}

func TestHomeAndLinks(t *testing.T) {
	for name, want := range map[string]string{
		"sqrt": "math.h", "M_PI": "math.h", "INT_MAX": "limits.h", "malloc": "stdlib.h", "int32_t": "stdint.h", "getch": "",
	} {
		if got := Home(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	for name, want := range map[string]bool{"sqrt": true, "fork": true, "__assert_fail": true, "strrev": false, "EOF": false} {
		if Links(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

// TestAgainstGCC holds the headers of C99 to the installed glibc: the type of every function, variable and
// typedef, and the value and type of every number.
func TestAgainstGCC(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this needs gcc on x86-64 Linux")
	}
	var program strings.Builder
	var included HeaderSet
	for header := range strings.FieldsSeq("assert complex ctype errno fenv float inttypes limits locale math setjmp " +
		"signal stdarg stdbool stddef stdint stdio stdlib string time wchar wctype") {
		set, _ := Header(header + ".h")
		included = included.Union(set)
		fmt.Fprintf(&program, "#include <%s.h>\n", header)
	}
	program.WriteString("#undef _Static_assert\n") // before C11, glibc has a macro in its place
	number := regexp.MustCompile(`^ [-(]*\d[-+.\w]*\)?$`)
	privateTag := regexp.MustCompile(`(struct|union) _(_|G)`)
	checked := 0
	for _, e := range All() {
		var claim string
		switch {
		case !e.Headers.Meets(included) || strings.HasPrefix(e.Name, "__") || privateTag.MatchString(e.Text):
			continue
		case e.Kind == Function || e.Kind == Variable || e.Kind == Typedef:
			claim = "__builtin_types_compatible_p(__typeof__(%[1]s), %[2]s)"
		case e.Kind == Macro && number.MatchString(e.Text):
			claim = "%[1]s == %[2]s && __builtin_types_compatible_p(__typeof__(+%[1]s), __typeof__(%[2]s))"
		default:
			continue
		}
		fmt.Fprintf(&program, "_Static_assert("+claim+", %[1]q);\n", e.Name, e.Text)
		checked++
	}
	gcc := exec.Command("gcc", "-std=c99", "-w", "-fsyntax-only", "-xc", "-")
	gcc.Stdin = strings.NewReader(program.String())
	if output, err := gcc.CombinedOutput(); err != nil || checked < 700 {
		t.Errorf("%d entries: %v\n%s", checked, err, output)
	}
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		Lookup("printf")
		Lookup("count")
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		readNames()
	}
}

package main

import "testing"

func TestResolve(t *testing.T) {
	known := typedefs{"size_t": "unsigned long", "text": "char *", "handler": "void (*)(int)", "row": "int[3]"}
	for name, want := range map[string]string{
		"size_t (const size_t *, int)": "unsigned long (const unsigned long *, int)",
		"const text *":                 "char *const *",
		"handler (int, handler)":       "void (*(int, void (*)(int)))(int)",
		"row *":                        "int (*)[3]",
		"struct row *":                 "struct row *",
	} {
		if got := known.resolve(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

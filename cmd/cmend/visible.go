package main

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// visible spells out whatever a terminal would obey or hide: control characters, invisible and unusual
// spaces, marks that turn text around, and bytes that are not UTF-8.
func visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

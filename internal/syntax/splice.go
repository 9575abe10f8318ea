package syntax

import "strings"

// splice does what C does before it reads tokens: it replaces trigraphs, and joins each line that ends
// in a backslash to the next. offsets maps the result's offsets to the text's, and is nil if nothing changed.
func splice(text string, trigraphs bool) (logical string, offsets []int) {
	if !hasSplice(text) && (!trigraphs || !strings.Contains(text, "??")) {
		return text, nil
	}
	out := make([]byte, 0, len(text))
	offsets = make([]int, 0, len(text)+1)
	for at := 0; at < len(text); {
		c, length := text[at], 1
		if trigraphs {
			c, length = trigraph(text[at:])
		}
		if c == '\\' {
			if rest := lineBreakLength(text[at+length:]); rest > 0 {
				at += length + rest
				continue
			}
		}
		out, offsets = append(out, c), append(offsets, at)
		at += length
	}
	return string(out), append(offsets, len(text))
}

func hasSplice(text string) bool {
	for rest, found := text, true; found; {
		if _, rest, found = strings.Cut(rest, `\`); lineBreakLength(rest) > 0 {
			return true
		}
	}
	return false
}

// trigraph returns the first character of text, and the number of bytes that spell it.
func trigraph(text string) (c byte, length int) {
	if len(text) > 2 && text[:2] == "??" {
		if i := strings.IndexByte(`=/'()!<>-`, text[2]); i >= 0 {
			return `#\^[]|{}~`[i], 3
		}
	}
	return text[0], 1
}

// lineBreakLength is the length of the blanks and the line break that start text, or 0 without a break.
func lineBreakLength(text string) int {
	rest := strings.TrimLeft(text, " \t")
	for _, lineBreak := range [...]string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(rest, lineBreak) {
			return len(text) - len(rest) + len(lineBreak)
		}
	}
	return 0
}

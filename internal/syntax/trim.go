package syntax

// Trim returns how many tokens two programs share at the start, and what is left of each between that and their shared end.
func Trim(a, b []Token) (prefix int, restA, restB []Token) {
	for prefix < len(a) && prefix < len(b) && a[prefix].Text == b[prefix].Text {
		prefix++
	}
	a, b = a[prefix:], b[prefix:]
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].Text == b[len(b)-1].Text {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return prefix, a, b
}

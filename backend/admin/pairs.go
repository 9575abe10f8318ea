package admin

import "cmend/internal/syntax"

const (
	maxKeptCode   = 8 << 10 // bytes of one program
	maxVisitPairs = 20      // so that one student's pairs do not push out the class's
	maxFixTokens  = 16      // added or taken out
)

// isFix says whether code, which compiles, is a fix of broken. A version that differs much is another program.
func isFix(broken, code string) bool {
	if code == broken {
		return false
	}
	before, after := syntax.Lex(broken), syntax.Lex(code)
	surplus := map[string]int{}
	for _, token := range before {
		surplus[broken[token.Start:token.End]]++
	}
	for _, token := range after {
		surplus[code[token.Start:token.End]]--
	}
	changed := 0
	for _, n := range surplus {
		changed += max(n, -n)
	}
	return changed <= min(maxFixTokens, len(before)/4)
}

package admin

import (
	"crypto/sha256"

	"cmend/backend/class"
	"cmend/internal/syntax"
)

const (
	maxKeptCode   = 8 << 10 // bytes of one program
	maxVisitPairs = 20      // so that one student's pairs do not push out the class's
	maxFixTokens  = 16      // added or taken out
)

// broken is a program that did not compile, held in memory until its author's next version.
type broken struct {
	code      string
	suggested [sha256.Size]byte
}

func newBroken(seen class.Seen) *broken {
	b := &broken{code: seen.Code}
	if len(seen.Answer.Code) <= maxKeptCode {
		b.suggested = sha256.Sum256([]byte(seen.Answer.Code))
	}
	return b
}

// fixedBy says whether a version that compiles is the student's own fix. What cmend suggested would only teach the
// model its own habits, and a version that differs much is another program.
func (b *broken) fixedBy(code string) bool {
	if code == b.code || sha256.Sum256([]byte(code)) == b.suggested {
		return false
	}
	before, after := syntax.Lex(b.code), syntax.Lex(code)
	surplus := map[string]int{}
	for _, token := range before {
		surplus[b.code[token.Start:token.End]]++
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

package classreport

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var (
	// Control characters, and the marks that turn text around. The joiners and spaces of a script's names stay.
	disruptive = regexp.MustCompile(`[\p{Cc}\p{Zl}\p{Zp}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)
	// In code, anything that does not show may be the mistake.
	invisible = regexp.MustCompile(`[^\t \pL\pM\pN\pP\pS]`)
)

func legibleName(name string) string { return spellOut(disruptive, name) }

func legibleCode(code string) string { return spellOut(invisible, code) }

func spellOut(which *regexp.Regexp, text string) string {
	return which.ReplaceAllStringFunc(strings.ToValidUTF8(text, "\ufffd"), func(character string) string {
		return fmt.Sprintf("<%U>", []rune(character)[0])
	})
}

// quotation is code between backquotes in one of the engine's sentences. It may be a backquote itself.
var quotation = regexp.MustCompile("```|`[^`]+`")

// quotations divides a sentence, and marks the code in it.
func quotations(sentence string) []Piece {
	sentence = legibleCode(sentence)
	var pieces []Piece
	done := 0
	for _, at := range quotation.FindAllStringIndex(sentence, -1) {
		pieces = append(pieces, Piece{sentence[done:at[0]], false}, Piece{sentence[at[0]+1 : at[1]-1], true})
		done = at[1]
	}
	return append(pieces, Piece{sentence[done:], false})
}

func number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Count gives "1 file" or "1,000 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

package edit

import (
	"slices"
	"strings"

	"cmend/internal/source"
	"cmend/internal/spelling"
	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// definition returns the tokens of the header with which the program defines the function named at the site.
func (s site) definition() (first, last int, ok bool) {
	if s.kind() != syntax.Name {
		return 0, 0, false
	}
	for _, body := range s.Bodies {
		if open := s.Places[body.Open-1].Partner; s.Kind(body.Open-1) == syntax.RParen && open > body.First && s.Word(open-1) == s.token().Text {
			return body.First, body.Open - 1, !s.hasComment(body.First, body.Open-1)
		}
	}
	return 0, 0, false
}

// addPrototype declares a function before the first one that calls it.
func addPrototype(s site) []source.Edit {
	first, last, ok := s.definition()
	if !ok {
		return nil
	}
	caller, ok := s.BodyAround(s.Occurrences[s.token().Text][0])
	if !ok || caller.First >= first || s.InDirective(caller.First) {
		return nil
	}
	return edits(s.statementBefore(caller.First, s.between(first, last)+";"))
}

// matchPrototype rewrites a function's prototype to say what its definition says.
func matchPrototype(s site) []source.Edit {
	first, last, ok := s.definition()
	if !ok {
		return nil
	}
	name := s.Occurrences[s.token().Text][0]
	symbol := s.Facts[name].Symbol
	if symbol == nil || symbol.Token != name || symbol.Last >= first || s.Kind(symbol.Last+1) != syntax.Semicolon ||
		s.Facts[name].Role != syntax.Declares || symbol.TypeToken > name || !s.declaredAlone(symbol) || s.hasComment(symbol.TypeToken, symbol.Last) {
		return nil
	}
	return edits(s.replace(symbol.TypeToken, symbol.Last, s.between(first, last)))
}

// addInclude includes the header that declares the name at the site.
func addInclude(s site) []source.Edit {
	role := s.Facts[s.i].Role
	if role != syntax.Unknown && role != syntax.UnknownCallee {
		return nil
	}
	header := library.Home(s.token().Text)
	if header == "" {
		return nil
	}
	line := "#include <" + header + ">"
	for _, include := range slices.Backward(s.Occurrences["include"]) {
		if include < s.i && s.InDirective(include) && s.Places[include].BraceDepth == 0 {
			return edits(s.lineAfter(s.Line(include).End-1, line))
		}
	}
	return edits(source.Insert(s.Tokens[0].Start, line+s.Style.Newline))
}

// commonHeaders are those that beginners use, the likeliest first.
var commonHeaders = strings.Fields("stdio stdlib string math ctype limits stdbool time float assert stdint stddef unistd")

// fixInclude rewrites the site's line, if it is a try at including a common header.
func fixInclude(s site) []source.Edit {
	line := s.Line(s.i)
	first, last := line.First, line.End-1
	word := first
	if s.Kind(first) == syntax.Hash {
		word++
	}
	if word > last || last-first > 10 || s.hasComment(first, last) {
		return nil
	}
	written := strings.ToLower(s.between(word, last))
	keyword := strings.ToLower(s.Word(word))
	if strings.HasPrefix(keyword, "include") {
		keyword = "include"
	}
	if s.Kind(word) == syntax.Less && s.Kind(last) == syntax.Greater { // the word was left out
		keyword = ""
	} else if !Alike(keyword, "include", 2) {
		return nil
	}
	quoted := strings.Contains(written, `"`)
	stem := strings.Join(strings.FieldsFunc(written[min(len(keyword), len(written)):], func(r rune) bool { return r > 'z' || r == '_' || !isWordByte(byte(r)) }), "")
	distance := func(header string) int {
		return min(spelling.Distance(stem, header+"h"), spelling.Distance(stem, header))
	}
	header := slices.MinFunc(commonHeaders, func(a, b string) int { return distance(a) - distance(b) })
	// A name in quotes may well be the course's own header.
	if d := distance(header); d > 2 || d == 2 && (quoted || len(header) < 5) {
		return nil
	}
	gap := s.Style.Space
	if word < last && s.Gap(word+1) != "" {
		gap = " "
	}
	return edits(s.replace(first, last, "#include"+gap+"<"+header+".h>"))
}

// fixDefine mends `#define N = 10;`, `#defne N 10` or `define N 10`, on the site's line or where its macro is defined.
func fixDefine(s site) []source.Edit {
	at := s.i
	if symbol := s.Facts[s.i].Symbol; symbol != nil && symbol.Class == syntax.MacroName && symbol.Token >= 0 {
		at = symbol.Token
	}
	first, last := s.Line(at).First, s.Line(at).End-1
	word := first
	if s.Kind(first) == syntax.Hash {
		word++
	}
	if word+1 >= last || !Alike(s.Word(word), "define", 2) {
		return nil
	}
	var list []source.Edit
	if word == first || s.Word(word) != "define" {
		list = append(list, s.replace(first, word, "#define"))
	}
	if s.Kind(word+2) == syntax.Assign && word+2 < last {
		list = append(list, s.remove(word+2, word+2))
	}
	if s.Kind(last) == syntax.Semicolon && word+3 <= last && (s.Kind(last-1) != syntax.Assign) {
		list = append(list, s.remove(last, last))
	}
	return list
}

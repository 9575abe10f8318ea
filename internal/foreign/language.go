// Package foreign recognises what is not standard C and cannot be edited into it: other languages, and Turbo C.
package foreign

import (
	"slices"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// language is known by its signs. A sign is tokens with a blank between them, where _ is any name and ^ the
// start of a line. Going by tokens keeps strings and comments out of it.
type language struct {
	code  string
	signs string // one on each line
	// against are the signs of C that this language lacks. One of them outweighs any fewer than enough of its
	// own, since a student of C may well slip in a `cout` or a `print`.
	against string
	enough  int
}

// languages are tried in order, as Java has classes too.
var languages = []language{
	{"java", `import java .
		import javax .
		public class
		public static
		System . out .
		new Scanner (
		String [ ] _`, "# include\n int main (\n scanf (", 3},
	{"c-plus-plus", `# include <iostream>
		# include <iostream.h>
		# include <bits/stdc++.h>
		# include <vector>
		# include <algorithm>
		# include <iomanip>
		# include <fstream>
		# include <cstdio>
		# include <cstdlib>
		# include <cstring>
		# include <cmath>
		using namespace
		std : :
		^ cout <<
		^ cin >>
		^ class _ {
		^ public :
		^ template <`, "# include <stdio.h>\n printf (\n scanf (", 2},
	{"python", `^ def _ (
		^ import _ ^
		^ import _ as
		^ from _ import
		^ for _ in
		^ elif
		^ print (
		input (
		__name__ ==`, "# include <stdio.h>\n main ( ) {\n int _\n ) ;", 4},
}

// pageTags are those that a saved web page starts with.
var pageTags = []string{"<!doctype html", "<html", "<head>", "<body", "<?xml"}

// Language names the language of a text that is not C, by its code in the catalogue of explanations, and gives
// the first sign of it. A text that the checker passes is C, even with a variable called cout.
func Language(program *syntax.Program) (code string, sign source.Span, ok bool) {
	if len(program.Errors) == 0 {
		return "", source.Span{}, false
	}
	first := program.Tokens[0]
	for _, tag := range pageTags {
		if end := min(first.Start+len(tag), len(program.Text)); strings.EqualFold(program.Text[first.Start:end], tag) {
			return "web-page", source.Span{Start: first.Start, End: end}, true
		}
	}
	words := map[string][]int{}
	for i, token := range program.Tokens {
		if token.Kind.IsWord() || token.Kind == syntax.Hash || token.Kind == syntax.RParen {
			words[token.Text] = append(words[token.Text], i)
		}
	}
	find := func(signs string) (found []source.Span) {
		for sign := range strings.Lines(signs) {
			if span, ok := firstMatch(program.Tokens, words, strings.Fields(sign)); ok {
				found = append(found, span)
			}
		}
		return found
	}
	for _, l := range languages {
		if found := find(l.signs); len(found) >= l.enough || len(found) > 0 && find(l.against) == nil {
			return l.code, slices.MinFunc(found, func(a, b source.Span) int { return a.Start - b.Start }), true
		}
	}
	return "", source.Span{}, false
}

func firstMatch(tokens []syntax.Token, words map[string][]int, sign []string) (source.Span, bool) {
	start := sign[0]
	if start == "^" {
		start = sign[1]
	}
	for _, first := range words[start] {
		if end, ok := match(tokens, first, sign); ok {
			return source.Span{Start: tokens[first].Start, End: tokens[end-1].End}, true
		}
	}
	return source.Span{}, false
}

// match returns the token after a sign that starts at token i.
func match(tokens []syntax.Token, i int, sign []string) (end int, ok bool) {
	for _, part := range sign {
		switch token := tokens[i]; {
		case part == "^" && token.StartsLine:
		case part == token.Text || part == "_" && token.Kind == syntax.Name:
			i++
		default:
			return 0, false
		}
	}
	return i, true
}

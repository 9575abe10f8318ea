package corrupt

import (
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

var breakQuotes = at(func(v victim, i int) bool {
	return v.Kind(i) == syntax.String || v.Kind(i) == syntax.Character
}, func(v victim, i int) []source.Edit {
	text := v.Word(i)
	quote, body := text[:1], text[1:len(text)-1]
	broken := []string{body, body, quote + body, quote + body, quote + body, body + quote, text + quote}
	if v.Kind(i) == syntax.Character {
		broken = append(broken, body, body, `"`+body+`"`, "''")
	} else {
		broken = append(broken, quote+body+"'", strings.Replace(text, `\"`, `"`, 2))
		if before, found := strings.CutSuffix(body, `\n`); found {
			broken = append(broken, quote+before+`"\n`, quote+before+`"\n`)
		}
		if after, found := strings.CutPrefix(body, `\n`); found {
			broken = append(broken, `\n"`+after+quote)
		}
		if before, after, found := strings.Cut(body, " "); found {
			broken = append(broken, quote+before+"\n"+v.Line(i).Margin+after+quote)
		}
	}
	return one(v.rewrite(i, i, broken[v.random.IntN(len(broken))]))
})

var bareCharacter = at(func(v victim, i int) bool { return v.Kind(i) == syntax.Character }, func(v victim, i int) []source.Edit {
	return one(v.rewrite(i, i, strings.Trim(v.Word(i), "'")))
})

// splitWord writes `size of` or `print f`.
var splitWord = at(is("sizeof printf scanf getchar putchar typedef strlen"), func(v victim, i int) []source.Edit {
	return one(source.Insert(v.Tokens[i].Start+3+v.random.IntN(3), " "))
})

func breakDirective(v victim) []source.Edit {
	words := v.Occurrences[v.oneOf("include include define")]
	if len(words) == 0 {
		return nil
	}
	word := words[v.random.IntN(len(words))]
	last := v.Line(word).End - 1
	if word == 0 || last == word {
		return nil
	}
	name := strings.TrimSuffix(strings.Trim(v.Word(last), "<>"), ".h")
	switch choice := v.random.IntN(8); {
	case choice == 0:
		return one(v.rewrite(word-1, word-1, ""))
	case choice == 1:
		return one(v.rewrite(word, word, v.typo(v.Word(word))))
	case v.Word(word) == "define" && choice < 6:
		return one(source.Insert(v.Tokens[last].End, ";"))
	case v.Word(word) == "define":
		return one(source.Insert(v.Tokens[word+1].End, " ="))
	case choice == 2 && v.chance(0.2):
		return one(v.rewrite(word, word, ""))
	case choice == 2:
		return one(v.rewrite(word-1, last, ""))
	case choice < 6 && name != "":
		return one(v.rewrite(last, last, "<"+v.typo(name)+".h>"))
	}
	return one(v.rewrite(last, last, strings.ReplaceAll(v.oneOf("<@> <@.h @.h> (@.h) <@,h> @.h"), "@", name)))
}

// breakComment spoils the marks of a comment.
var breakComment = at(func(v victim, i int) bool { return strings.Contains(v.Gap(i), "/") }, func(v victim, i int) []source.Edit {
	gap := v.Gap(i)
	mark, broken := "//", v.oneOf(`/ \\`)
	if !strings.Contains(gap, mark) {
		mark, broken = "*/", v.oneOf(`/ * /* *\`)
	}
	start := v.Tokens[i].Start - len(gap) + strings.Index(gap, mark)
	return one(source.Edit{Span: source.Span{Start: start, End: start + 2}, Text: broken})
})

// typo returns a word as a finger or the memory would get it wrong.
func (v victim) typo(word string) string {
	at, letter := v.random.IntN(len(word)), string(rune('a'+v.random.IntN(26)))
	switch choice := v.random.IntN(12); {
	case choice < 3 && len(word) > 1:
		return word[:at] + word[at+1:]
	case choice < 5 && at+1 < len(word):
		return word[:at] + word[at+1:at+2] + word[at:at+1] + word[at+2:]
	case choice < 6:
		return word[:at] + letter + word[at+1:]
	case choice < 8:
		return word[:at+1] + v.oneOf(letter+" "+word[at:at+1]) + word[at+1:]
	case choice < 9:
		return word + v.oneOf("1 2 s")
	case choice < 10 && len(word) > 3:
		return word[:1+v.random.IntN(3)]
	case strings.ToLower(word) != word:
		return strings.ToLower(word)
	}
	if v.chance(0.2) {
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

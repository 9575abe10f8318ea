// Package deepfix is the system of Gupta, Pal, Kanade and Shevade (AAAI 2017): two networks that read a whole
// program and write one line, and an oracle that keeps or refuses it. docs/deepfix.md lists where it differs.
package deepfix

import (
	"fmt"
	"slices"
	"strings"

	"cmend/internal/model"
	"cmend/internal/model/sequence"
)

// Symbol is a token as the networks see it. Trained networks know symbols by number.
type Symbol uint8

// The symbols that are not spelt as in C.
const (
	_       Symbol = iota // sequence.End
	fixed                 // nothing is wrong
	before                // the marks on a line's number
	after                 //
	ID                    // any name
	Number                // a number or a character
	str                   // a string or a header's name
	builtIn               // a name of the library that has no symbol of its own
	other                 // any other token
	digit0
	firstName = digit0 + 10
	firstWord = firstName + Pool
)

// Pool is the number of names that the networks can tell apart.
const Pool = 28

// Longest is the most symbols that the networks read: room for the paper's 400 tokens, with their lines' numbers.
const Longest = 640

var (
	words = strings.Fields(`if else for while do switch case default break continue return sizeof
		void char short int long float double unsigned struct const typedef static
		include define main printf scanf getchar putchar gets puts strlen strcmp strcpy malloc free NULL EOF`)
	punctuation = strings.Fields("( ) [ ] { } ; , . -> ? : # ++ -- ! ~ * / % + - << >> < > <= >= == != & ^ | && || = *= /= %= += -=")

	spellings, spelt = vocabulary()
)

func vocabulary() ([]string, map[string]Symbol) {
	all := strings.Fields("END FIXED BEFORE AFTER ID NUM STR LIB OTHER 0 1 2 3 4 5 6 7 8 9")
	for i := range Pool {
		all = append(all, fmt.Sprint("ID", i))
	}
	symbols := map[string]Symbol{}
	for _, text := range slices.Concat(words, punctuation) {
		symbols[text], all = Symbol(len(all)), append(all, text)
	}
	return all, symbols
}

// Spell returns the symbols of some keywords and punctuation, which blanks separate.
func Spell(text string) (symbols []Symbol) {
	for word := range strings.FieldsSeq(text) {
		symbols = append(symbols, spelt[word])
	}
	return symbols
}

func (s Symbol) String() string { return spellings[s] }

func (s Symbol) isDigit() bool       { return digit0 <= s && s < firstName }
func (s Symbol) inPool() bool        { return firstName <= s && s < firstWord }
func (s Symbol) isPunctuation() bool { return int(s) >= int(firstWord)+len(words) }

// Config is the shape of either network.
func Config(size sequence.Size) sequence.Config {
	return sequence.Config{Inputs: []model.Feature{{Name: "symbol", Values: len(spellings)}}, Outputs: spellings, Longest: Longest, Size: size}
}

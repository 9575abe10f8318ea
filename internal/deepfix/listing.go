package deepfix

import (
	"slices"
	"strconv"

	"cmend/internal/model"
	"cmend/internal/model/sequence"
)

// Listing is a program as lines of symbols.
type Listing [][]Symbol

// Rename returns a copy in which name i of the pool is name order[i]. With no order, every name is ID.
func (l Listing) Rename(order []int) Listing {
	renamed := make(Listing, len(l))
	for i, line := range l {
		renamed[i] = slices.Clone(line)
		for k, s := range line {
			if s.inPool() && order == nil {
				renamed[i][k] = ID
			} else if s.inPool() {
				renamed[i][k] = firstName + Symbol(order[s-firstName])
			}
		}
	}
	return renamed
}

// number returns the digits that lead a line. Lines have indexes from 0, and numbers from 1.
func number(line int) (digits []Symbol) {
	for _, digit := range []byte(strconv.Itoa(line + 1)) {
		digits = append(digits, digit0+Symbol(digit-'0'))
	}
	return digits
}

// Length is the number of symbols in the Input.
func (l Listing) Length() (n int) {
	for i, line := range l {
		n += len(number(i)) + len(line)
	}
	return n
}

// Input returns the lines, each led by its number, in reverse.
func (l Listing) Input() sequence.Input {
	var values []uint8
	for i, line := range l {
		for _, s := range append(number(i), line...) {
			values = append(values, uint8(s))
		}
	}
	slices.Reverse(values)
	return sequence.Input{Tokens: model.Rows{Width: 1, Values: values}}
}

// Positions returns where in the Input each digit of a line's number is, and each of its symbols.
func (l Listing) Positions(line int) (digits, symbols []int32) {
	all, n := make([]int32, len(number(line))+len(l[line])), len(number(line))
	first := l.Length() - 1 - l[:line].Length()
	for k := range all {
		all[k] = int32(first - k)
	}
	return all[:n:n], all[n:]
}

// Where is what a fix does with its line.
type Where uint8

// The values of Where.
const (
	Nowhere Where = iota // nothing is wrong
	Instead
	Before
	After
)

// Fix is what a network writes. Instead of a line, no symbols delete it.
type Fix struct {
	Where   Where
	Line    int
	Symbols []Symbol
}

var marks = map[Where][]Symbol{Before: {before}, After: {after}}

// Output returns the fix as a network writes it.
func (f Fix) Output() (output []int32) {
	if f.Where == Nowhere {
		return []int32{int32(fixed)}
	}
	for _, s := range slices.Concat(number(f.Line), marks[f.Where], f.Symbols) {
		output = append(output, int32(s))
	}
	return output
}

// Parse reads what a network wrote. ok is false if that is no fix of this listing.
func (l Listing) Parse(output []int32) (f Fix, ok bool) {
	if slices.Equal(output, f.Output()) {
		return f, true
	}
	for ; len(output) > 0 && Symbol(output[0]).isDigit() && f.Line <= len(l); output = output[1:] {
		f.Line = 10*f.Line + int(Symbol(output[0])-digit0)
	}
	f.Where, f.Line = Instead, f.Line-1
	for _, where := range []Where{Before, After} {
		if f.Where == Instead && len(output) > 0 && Symbol(output[0]) == marks[where][0] {
			f.Where, output = where, output[1:]
		}
	}
	for _, s := range output {
		f.Symbols = append(f.Symbols, Symbol(s))
	}
	return f, 0 <= f.Line && f.Line < len(l) && !slices.ContainsFunc(f.Symbols, func(s Symbol) bool { return s < ID || s.isDigit() })
}

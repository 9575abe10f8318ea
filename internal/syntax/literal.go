package syntax

import (
	"math"
	"strconv"
	"strings"
)

const (
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)

// numberLength measures a preprocessing number: everything that C reads as one before it asks if it is valid.
func numberLength(text string) int {
	at := 1
	for at < len(text) {
		switch c, step := text[at], nameCharacter(text[at:]); {
		case step > 0:
			at += step
		case c == '.' || (c == '+' || c == '-') && strings.IndexByte("eEpP", text[at-1]) >= 0:
			at++
		default:
			return at
		}
	}
	return at
}

// splitNumber separates a number from its suffix. Its kind is BadNumber if the digits are malformed.
func splitNumber(text string) (kind Kind, number, suffix string) {
	digits, exponent, rest := decimalDigits, "eE", text
	if len(text) > 2 && text[0] == '0' {
		switch text[1] | 0x20 {
		case 'x':
			digits, exponent, rest = hexDigits, "pP", text[2:]
		case 'b':
			digits, exponent, rest = "01", "", text[2:]
		}
	}
	kind, suffix = Integer, strings.TrimLeft(rest, digits)
	if strings.HasPrefix(suffix, ".") {
		kind, suffix = Floating, strings.TrimLeft(suffix[1:], digits)
	}
	if suffix == rest {
		return BadNumber, "", text
	}
	if suffix != "" && strings.IndexByte(exponent, suffix[0]) >= 0 {
		power := strings.TrimLeft(suffix[1:], "+-")
		if kind, suffix = Floating, strings.TrimLeft(power, decimalDigits); suffix == power {
			kind = BadNumber
		}
	} else if kind == Floating && digits != decimalDigits {
		kind = BadNumber
	}
	number = text[:len(text)-len(suffix)]
	if kind == Integer && digits == decimalDigits && text[0] == '0' && strings.ContainsAny(number, "89") {
		kind = BadNumber
	}
	return kind, number, suffix
}

func numberKind(text string) Kind {
	if len(text) == 1 {
		return Integer
	}
	kind, _, suffix := splitNumber(text)
	if suffix == "" {
		return kind
	}
	if strings.Contains(suffix, "lL") || strings.Contains(suffix, "Ll") {
		return BadNumber
	}
	suffix = strings.ToLower(suffix)
	if i := strings.IndexAny(suffix, "ij"); i >= 0 { // gcc's imaginary numbers
		suffix = suffix[:i] + suffix[i+1:]
	}
	allowed := "||u|l|ul|lu|ll|ull|llu|"
	if kind == Floating {
		allowed = "||f|l|d|"
	}
	if !strings.Contains(allowed, "|"+suffix+"|") {
		return BadNumber
	}
	return kind
}

// numberOperand gives a number's type and value. The value of a floating one is its whole part, for a cast to use.
func numberOperand(token *Token) operand {
	if text := token.Text; len(text) == 1 { // most numbers
		return integer(Int, int64(text[0]-'0'))
	}
	kind, number, suffix := splitNumber(token.Text)
	suffix = strings.ToLower(suffix)
	switch {
	case strings.ContainsAny(suffix, "ij"):
		return operand{typ: basic(Complex), constant: true}
	case kind == Floating:
		typ := Double + TypeKind(truth(suffix == "l")) - TypeKind(truth(suffix == "f"))
		value, _ := strconv.ParseFloat(number, 64) // one out of range is infinite
		return operand{typ: basic(typ), constant: true, value: int64(min(value, 1<<62))}
	}
	value, _ := strconv.ParseUint(number, 0, 64) // gcc only warns of one that is too large
	typ := Int + 2*TypeKind(strings.Count(suffix, "l"))
	unsigned, mayBeUnsigned := strings.Contains(suffix, "u"), number[0] == '0' // octal and hexadecimal numbers may
	if typ == Int && value > math.MaxInt32 && (value > math.MaxUint32 || !unsigned && !mayBeUnsigned) {
		typ = Long
	}
	if unsigned || value > math.MaxInt64 || typ == Int && value > math.MaxInt32 {
		typ++
	}
	return integer(typ, int64(value))
}

func universalNameLength(text string) int {
	length := 0
	switch {
	case strings.HasPrefix(text, `\u`):
		length = 6
	case strings.HasPrefix(text, `\U`):
		length = 10
	}
	if length == 0 || len(text) < length || strings.TrimLeft(text[2:length], hexDigits) != "" {
		return 0
	}
	return length
}

// decode reads a string or character literal. It returns how many characters it has and their value
// packed into an integer, as gcc packs 'ab'. ok is false for an escape that gcc rejects.
func decode(literal string) (length int, value int64, ok bool) {
	body := literal[strings.IndexAny(literal, `"'`)+1 : len(literal)-1]
	for ; body != ""; length++ {
		c, size := int64(body[0]), 1
		if c == '\\' {
			if c, size = escape(body); size == 0 {
				return length, value, false
			}
		}
		value, body = value<<8|c&0xff, body[size:]
	}
	return length, value, true
}

// escape reads the escape sequence that starts text. Its size is 0 if it is incomplete.
func escape(text string) (value int64, size int) {
	switch c := text[1]; {
	case c == 'u' || c == 'U':
		return '?', universalNameLength(text)
	case c == 'x':
		size = len(text) - len(strings.TrimLeft(text[2:], hexDigits))
		if size == 2 {
			return 0, 0
		}
		value, _ = strconv.ParseInt(text[2:size], 16, 64)
		return value, size
	case '0' <= c && c <= '7':
		size = min(4, len(text)-len(strings.TrimLeft(text[1:], "01234567")))
		value, _ = strconv.ParseInt(text[1:size], 8, 64)
		return value, size
	}
	if i := strings.IndexByte("abefnrtv", text[1]); i >= 0 {
		return int64("\a\b\x1b\f\n\r\t\v"[i]), 2
	}
	return int64(text[1]), 2
}

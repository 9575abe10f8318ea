package syntax

import "strings"

// conversion is one %... of a format for printf or scanf.
type conversion struct {
	text   string
	offset int // of its % in the format
	// The parts after the %. The precision includes its dot.
	flags, width, precision, length string
	letter                          byte
}

// nextConversion reads the first conversion at or after an offset, passing over %%. Its text is empty if there
// is none, and ok is false if it is not one of C's.
func nextConversion(format string, offset int, scans bool) (c conversion, ok bool) {
	for {
		skip := strings.IndexByte(format[offset:], '%')
		if skip < 0 {
			return c, true
		}
		if offset += skip; !strings.HasPrefix(format[offset:], "%%") {
			break
		}
		offset += 2
	}
	rest := format[offset+1:]
	take := func(set string) (part string) {
		n := len(rest) - len(strings.TrimLeft(rest, set))
		part, rest = rest[:n], rest[n:]
		return part
	}
	c.offset, c.flags, c.width = offset, take("-+ #0'"), take("*0123456789")
	c.precision, c.length = take(".*0123456789"), take("hlLjzt")
	if _, known := integerSizes[c.length]; !known || rest == "" || strings.IndexByte("diouxXfFeEgGaAcspn[", rest[0]) < 0 {
		return c, false
	}
	c.letter, rest = rest[0], rest[1:]
	if c.letter == '[' {
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "^"), "]")
		if _, rest, ok = strings.Cut(rest, "]"); !ok || !scans {
			return c, false
		}
	}
	c.text = format[offset : len(format)-len(rest)]
	return c, true
}

// integerSizes gives the bytes of the integer that each length stands for.
var integerSizes = map[string]int64{"hh": 1, "h": 2, "": 4, "l": 8, "ll": 8, "L": 8, "j": 8, "z": 8, "t": 8}

func (c conversion) isInteger() bool  { return strings.IndexByte("diouxX", c.letter) >= 0 }
func (c conversion) isFloating() bool { return strings.IndexByte("fFeEgGaA", c.letter) >= 0 }
func (c conversion) isText() bool     { return c.letter == 's' || c.letter == '[' }

// prints says whether printf can take a value of the type. A difference of sign or of name alone is let pass.
func (c conversion) prints(typ *Type) bool {
	size, _ := typ.layout()
	switch {
	case c.isInteger():
		return typ.IsInteger() && max(size, 4) == max(integerSizes[c.length], 4)
	case c.isFloating():
		return typ.IsFloating() && (typ.Kind == LongDouble) == (c.length == "L" || c.length == "ll")
	case c.letter == 'c':
		return typ.IsInteger()
	case c.letter == 's' && c.length == "":
		return typ.Kind == Pointer && holdsText(typ.Elem)
	}
	return typ.Kind == Pointer
}

// stores says whether scanf can fill an object of the type.
func (c conversion) stores(typ *Type) bool {
	size, _ := typ.layout()
	switch {
	case c.precision != "":
		return false
	case typ.Kind <= Void:
		return true
	case typ.Kind == Array: // the address of an array is that of its first element
		return c.stores(typ.Elem)
	case c.isInteger() || c.letter == 'n':
		return typ.IsInteger() && size == integerSizes[c.length]
	case c.isFloating():
		return typ.Kind == map[string]TypeKind{"": Float, "l": Double, "L": LongDouble, "ll": LongDouble}[c.length]
	case c.letter == 'p':
		return typ.Kind == Pointer
	}
	return typ.IsCharacter() || c.length == "l"
}

func holdsText(typ *Type) bool {
	return typ.Kind <= Void || typ.IsCharacter() || typ.Kind == Array && holdsText(typ.Elem)
}

var (
	printLengths = [Pointer]string{Long: "l", UnsignedLong: "l", LongLong: "ll", UnsignedLongLong: "ll", LongDouble: "L"}
	scanLengths  = [Pointer]string{
		Short: "h", UnsignedShort: "h", Long: "l", UnsignedLong: "l", LongLong: "ll", UnsignedLongLong: "ll", Double: "l", LongDouble: "L",
	}
)

// fitting is the conversion most like c that prints or stores a type, or empty. A pointer to char is text.
func (c conversion) fitting(typ *Type, scans bool) string {
	letter, length := c.letter, ""
	switch {
	case typ.Kind == Pointer && typ.Elem.IsCharacter():
		letter = 's'
	case typ.IsCharacter() && (scans || !c.isInteger()):
		letter = 'c'
	case !typ.isArithmetic() || typ.Kind == Complex || typ.Kind == Bool && scans:
		return ""
	case typ.IsFloating() && !c.isFloating():
		letter = 'f'
	case typ.IsInteger() && (!c.isInteger() || letter == 'd' || letter == 'u'):
		if letter = 'd'; typ.Kind >= UnsignedInt && typ.isUnsigned() {
			letter = 'u'
		}
	}
	if letter != 's' {
		if length = printLengths[typ.Kind]; scans {
			length = scanLengths[typ.Kind]
		}
	}
	if scans || c.isFloating() != typ.IsFloating() && !strings.Contains(c.precision, "*") {
		c.precision = ""
	}
	return "%" + c.flags + c.width + c.precision + length + string(letter)
}

package run

import (
	"fmt"
	"strings"

	"cmend/internal/run/ir"
	"cmend/internal/run/lower"
)

// strayed explains an access outside its object. The values are those of stray in libc/memory.c.
func (p *Program) strayed(r report) *Crash {
	pointer, offset, bytes, tag, how := r.Values[0], r.Values[1], r.Values[2], r.Values[3], r.Values[4]
	line, verb, origin := lineOf(r.Place), "reads", tag&tagRest
	if how > 0 {
		verb = "writes"
	}
	site, inProgram := p.lowered.Sites[ir.Place(r.Place)]
	name, stride := "the library's buffer", site.Stride
	switch kind := tag >> 28; {
	case -1<<16 < pointer && pointer < 1<<16:
		return newCrash(NullPointer, line, "This line %s through a pointer that is NULL.", verb)
	case how == 2:
		return newCrash(BadPointer, line, "This line writes to a string in quotes, or to a constant. Those cannot be changed.")
	case kind == goneTag:
		return newCrash(BadPointer, line, "This line %s a local variable of a function that has already returned.", verb)
	case kind == freedTag:
		return newCrash(BadPointer, line, "This line %s memory that was freed on line %d.", verb, origin).with("freed_line", origin)
	case kind == heapTag:
		name = fmt.Sprintf("the memory that was allocated on line %d", origin)
	case kind == namedTag:
		o := p.object(origin)
		name = p.describe(o.Name, "the array")
		if stride == 0 {
			stride = o.ElemSize
		}
	case kind != libraryTag:
		return newCrash(BadPointer, line, "This line %s through a pointer that points to nothing valid. Was it given a value?", verb)
	}
	if inProgram && stride > 0 && bytes%stride == 0 && (offset < 0 || offset >= bytes) {
		index := offset / stride
		if offset%stride < 0 {
			index--
		}
		return outside(line, name, index, bytes/stride, "")
	}
	side := "past the end"
	if offset < 0 {
		side = "before the start"
	}
	c := newCrash(OutOfBounds, line, "This line %s %s of %s, which has %s.", verb, side, name, size(bytes))
	if !inProgram && stride == 1 && offset == bytes {
		c.Sentence += " A string needs room for the '\\0' at its end, too."
	}
	return c.with("offset", offset).with("bytes", bytes)
}

func outside(line int, name string, index, length int64, where string) *Crash {
	c := newCrash(OutOfBounds, line, "Index %d is outside %s, which has ", index, name)
	switch length {
	case 0:
		c.Sentence += "no elements."
	case 1:
		c.Sentence += "1 element: only index 0."
	default:
		c.Sentence += fmt.Sprintf("%d elements%s: 0 to %d.", length, where, length-1)
	}
	return c.with("index", index).with("size", length)
}

func wrongFree(line int, tag, offset int64) *Crash {
	switch origin := tag & tagRest; tag >> 28 {
	case freedTag:
		return newCrash(BadFree, line, "This memory was already freed on line %d.", origin).with("freed_line", origin)
	case heapTag:
		return newCrash(BadFree, line, "This pointer has moved by %s since it was allocated on line %d, so it cannot be freed.",
			size(offset), origin).with("offset", offset)
	}
	return newCrash(BadFree, line, "This pointer did not come from `malloc`, so it cannot be freed.")
}

// object returns the zero object for an index that is none.
func (p *Program) object(index int64) lower.Object {
	if index < 0 || index >= int64(len(p.lowered.Objects)) {
		return lower.Object{}
	}
	return p.lowered.Objects[index]
}

// spelling returns a variable's name in the program, or "". clang puts the function before the name of a static
// one, .addr after a parameter, and a number after a name that it has used before.
func (p *Program) spelling(name string) string {
	parts := strings.Split(strings.TrimSuffix(name, ".addr"), ".")
	for name = parts[min(1, len(parts)-1)]; parts[0] != "" && name != ""; name = name[:len(name)-1] {
		if p.firstUse(name, 0) != 0 {
			return name
		}
		if last := name[len(name)-1]; last < '0' || last > '9' {
			break
		}
	}
	return ""
}

// describe names a variable in a sentence.
func (p *Program) describe(name, otherwise string) string {
	if strings.HasPrefix(name, ".str") {
		return "a string in quotes"
	}
	if name = p.spelling(name); name != "" {
		return "`" + name + "`"
	}
	return otherwise
}

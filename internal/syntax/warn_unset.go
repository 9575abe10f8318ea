package syntax

import "slices"

// earlyRead is the first read of a variable that nothing above it has set.
type earlyRead struct {
	symbol   *Symbol
	position int
	latest   int // the position of the latest read
	// The innermost region around it, by its depth and its start.
	depth, start int
	excused      bool
}

// watch starts to follow a local variable that has been declared without a value.
func (p *parser) watch(symbol *Symbol) {
	symbol.unset = p.function != nil && symbol.Class == Variable && !symbol.static && symbol.Type.isScalar()
}

// noteRead is told of each use of a variable's value.
func (p *parser) noteRead(o operand) {
	symbol := o.symbol
	switch {
	case symbol == nil || !symbol.unset || p.unevaluated > 0:
	case symbol.earlyRead != nil:
		symbol.earlyRead.latest = int(o.first)
	case p.function != nil && symbol.Token > p.function.first: // a nested function may be called later
		read := &earlyRead{symbol: symbol, position: int(o.first), latest: int(o.first), depth: len(p.flow.regions)}
		if read.depth > 0 {
			read.start = p.flow.regions[read.depth-1].start
		}
		symbol.earlyRead, p.flow.earlyReads = read, append(p.flow.earlyReads, read)
	}
}

// noteWrite is told of an operand that is assigned to, or that may be since its address is taken.
func (p *parser) noteWrite(target operand) {
	symbol := target.symbol
	if symbol == nil {
		return
	}
	symbol.writes++
	switch read := symbol.earlyRead; {
	case read == nil:
		symbol.unset = false
	case read.latest < int(target.first) && p.canPrecede(read): // x = x + 1 gives x no first value
		read.excused = true
	}
}

// canPrecede says whether the current token can run before a read above it: a loop goes round both, and
// there is a way here that avoids the read.
func (p *parser) canPrecede(read *earlyRead) bool {
	regions := p.flow.regions
	if read.depth == 0 || read.depth <= len(regions) && regions[read.depth-1].start == read.start {
		return false
	}
	return slices.ContainsFunc(regions, func(r region) bool {
		return r.loop && r.start <= read.position && int(p.tokens[r.start].Index) > read.symbol.Token
	})
}

// forget stops following a variable, as when the parser skips its name and cannot tell what is done to it.
func (s *Symbol) forget() {
	if s.unset, s.writes = false, s.writes+1; s.earlyRead != nil {
		s.earlyRead.excused = true
	}
}

// reviewReads is called at the end of a function. With a goto, the order of the text proves nothing.
func (p *parser) reviewReads() {
	for _, read := range p.flow.earlyReads {
		position := read.position
		for p.tokens[position].Kind == LParen {
			position++
		}
		if !read.excused && len(p.function.gotos) == 0 {
			p.suspect(ReadBeforeSet, &p.tokens[position], tokenAt(position), read.symbol.Name)
		}
	}
}

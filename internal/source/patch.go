package source

import "slices"

// Patch is the sum of rounds of edits, each made on the result of the last, as edits of the first text.
// Its edits are in the order of the text. The zero Patch changes nothing.
type Patch []Part

// Part is one edit of a Patch, with the rounds that had a hand in it.
type Part struct {
	Edit
	Rounds []int
}

// Then returns the patch that does p and then edits, which are edits of text, p's result.
func (p Patch) Then(text string, edits []Edit, round int) Patch {
	var out Patch
	shift := 0 // how much longer the parts before p[0] have made the text
	for edits = Sorted(edits); len(edits) > 0; {
		for len(p) > 0 && p[0].end(shift) <= edits[0].Start {
			out, shift, p = append(out, p[0]), shift+p[0].growth(), p[1:]
		}
		// Gather what overlaps in text, old parts and new edits alike, into one part.
		span, rounds, taken := edits[0].Span, []int{round}, 1
		if len(p) > 0 && p[0].Start+shift < span.End {
			span.Start = min(span.Start, p[0].Start+shift)
		}
		start := span.Start - shift
	gather:
		for {
			switch {
			case len(p) > 0 && p[0].Start+shift < span.End:
				span.End, rounds = max(span.End, p[0].end(shift)), append(rounds, p[0].Rounds...)
				shift, p = shift+p[0].growth(), p[1:]
			case taken < len(edits) && edits[taken].Start < span.End:
				span.End, taken = max(span.End, edits[taken].End), taken+1
			default:
				break gather
			}
		}
		inside := slices.Clone(edits[:taken])
		for i := range inside {
			inside[i].Span = Span{inside[i].Start - span.Start, inside[i].End - span.Start}
		}
		out = append(out, Part{Edit{Span{start, span.End - shift}, Apply(text[span.Start:span.End], inside)}, rounds})
		edits = edits[taken:]
	}
	return append(out, p...)
}

func (p Part) growth() int       { return len(p.Text) - (p.End - p.Start) }
func (p Part) end(shift int) int { return p.Start + shift + len(p.Text) }

// Edits returns the patch's edits.
func (p Patch) Edits() []Edit {
	edits := make([]Edit, len(p))
	for i, part := range p {
		edits[i] = part.Edit
	}
	return edits
}

// Origin returns the span of the first text that a span of the result came from. exact is false if the patch wrote some of it.
func (p Patch) Origin(span Span) (origin Span, exact bool) {
	origin, exact = span, true
	shift := 0
	for _, part := range p {
		start, end := part.Start+shift, part.end(shift)
		switch shift += part.growth(); {
		case end <= span.Start:
			origin = Span{span.Start - shift, span.End - shift}
		case start < span.End:
			origin, exact = Span{min(origin.Start, part.Start), max(span.End-shift, part.End)}, false
		}
	}
	return origin, exact
}

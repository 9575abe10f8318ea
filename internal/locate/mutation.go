package locate

import (
	"math"
	"math/bits"

	"cmend/internal/mutate"
)

// sortOf groups the kinds of mutant whose success says much the same about a line.
func sortOf(t Trial, place int) string {
	switch {
	case t.Gap && place == 0:
		return "gap-after"
	case t.Gap:
		return "gap-before"
	case t.Kind == mutate.Removed, t.Kind == mutate.Forced, t.Kind == mutate.Moved:
		return string(t.Kind)
	case t.Kind == mutate.Wording, t.Kind == mutate.Spacing, t.Kind == mutate.Format:
		return "text"
	case t.Kind.Prior() >= 0.55:
		return "likely"
	}
	return "other"
}

// belief is how much more a mutant is believed than one that changes nothing.
func (t Trial) belief() float64 {
	return math.Exp(3*max(t.gain(), 0)+2*max(t.Closer, 0)+2*number(t.passesAll())) * t.Kind.Prior() * t.Kind.Prior()
}

// mutation adds what the mutants of each line achieved, alone and against those of other lines.
func (e *Evidence) mutation(s sheet) {
	gained, tried, mattered, helped := map[int]uint16{}, map[int]float64{}, map[int]float64{}, map[int]float64{}
	var total, bestGain, bestCloser, bestBelief float64
	for _, t := range e.Trials {
		if t.gained() > 0 || t.Closer > 0 {
			total += t.belief()
			bestGain, bestCloser, bestBelief = max(bestGain, t.gain()), max(bestCloser, t.Closer), max(bestBelief, t.belief())
		}
	}
	for _, t := range e.Trials {
		for place, line := range t.Lines {
			sort := sortOf(t, place)
			s.raise(line, "tests/"+sort, t.gain())
			s.raise(line, "closer/"+sort, t.Closer-float64(t.Lost)/float64(t.Failing+t.Passing))
			s.raise(line, "tests/all", number(t.passesAll())*t.Kind.Prior())
			if t.gained() > 0 || t.Closer > 0 {
				s.add(line, "closer/share", t.belief()/(total+1))
				s.raise(line, "closer/belief", t.belief()/bestBelief)
			}
			if t.Gap {
				continue
			}
			s.raise(line, "tests/gain", t.gain())
			s.raise(line, "tests/best", number(t.gain() == bestGain && bestGain > 0))
			s.raise(line, "closer/any", t.Closer)
			s.raise(line, "closer/best", number(t.Closer == bestCloser && bestCloser > 0))
			s.raise(line, "tests/harmless", number(t.Lost == 0)*float64(t.gained())/float64(t.Failing))
			gained[line] |= t.Gained
			tried[line], mattered[line], helped[line] = tried[line]+1, mattered[line]+number(t.Matters), helped[line]+number(t.Closer > 0)
		}
	}
	for line, count := range tried {
		s.add(line, "tests/union", float64(bits.OnesCount16(gained[line]))/float64(e.Trials[0].Failing))
		s.add(line, "closer/matters", mattered[line]/count)
		s.add(line, "closer/helps", helped[line]/count)
		s.add(line, "closer/inert", number(mattered[line] == 0))
	}
	for i, line := range e.Followed {
		s.raise(line, "patch/followed", 1)
		s.raise(line, "patch/first", number(i == 0))
		s.raise(line, "patch/passes", number(e.Patch != nil))
	}
}

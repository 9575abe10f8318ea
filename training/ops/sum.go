package ops

import "gorgonia.org/gorgonia"

// sum is the gradient of a tensor, to which each operator that reads it adds a term. gorgonia would add the terms
// itself, but over the rows that are not in use too, and only in the host's memory.
type sum struct {
	missing int
	node    *gorgonia.Node
}

func (g *Graph) expectGradient(of Tensor) {
	if g.sums[of.node] == nil {
		g.sums[of.node] = &sum{}
	}
	g.sums[of.node].missing++
}

// addGradient returns the sum of the terms so far, and whether those are all.
func (g *Graph) addGradient(of Tensor, term *gorgonia.Node) (total *gorgonia.Node, whole bool) {
	s := g.sums[of.node]
	if s.node != nil {
		terms := []Tensor{{s.node, of.groups, of.size}, {term, of.groups, of.size}}
		term = g.apply("sum", of.groups, of.size, terms, func(y matrix, x []matrix) { g.device.Combine(y, 1, x[0], 1, x[1]) }).node
	}
	s.node = term
	s.missing--
	return term, s.missing == 0
}

package device

// Groups divides the rows of a tensor into runs: tokens into windows, or names into questions.
// It is filled anew before each use.
type Groups struct {
	Capacity int // rows in all
	ends     []int
}

// Reset removes all groups.
func (g *Groups) Reset() { g.ends = g.ends[:0] }

// Add appends a group of n rows, which must fit, and returns its first row.
func (g *Groups) Add(n int) int {
	start := g.Rows()
	g.ends = append(g.ends, start+n)
	return start
}

// Fits says whether there is room for n more rows.
func (g *Groups) Fits(n int) bool { return g.Rows()+n <= g.Capacity }

// Len is the number of groups.
func (g *Groups) Len() int { return len(g.ends) }

// Rows is the number of rows in use.
func (g *Groups) Rows() int { return g.Start(len(g.ends)) }

// Start is the first row of group i.
func (g *Groups) Start(i int) int {
	if i == 0 {
		return 0
	}
	return g.ends[i-1]
}

// Span returns the first row of group i, and the row after its last.
func (g *Groups) Span(i int) (start, end int) { return g.Start(i), g.ends[i] }

// Each visits the span of every group.
func (g *Groups) Each(visit func(start, end int)) {
	for i := range g.ends {
		visit(g.Span(i))
	}
}

// Lists is a list of lists of indices. It is filled anew before each use.
type Lists struct {
	groups Groups
	values []int32
}

// Reset removes all lists.
func (l *Lists) Reset() {
	l.groups.Reset()
	l.values = l.values[:0]
}

// Add appends a copy of list.
func (l *Lists) Add(list ...int32) {
	l.groups.Add(len(list))
	l.values = append(l.values, list...)
}

// Len is the number of lists.
func (l *Lists) Len() int { return l.groups.Len() }

// Start is where list i begins in Values.
func (l *Lists) Start(i int) int { return l.groups.Start(i) }

// Values returns all the lists, end to end.
func (l *Lists) Values() []int32 { return l.values }

// At returns list i.
func (l *Lists) At(i int) []int32 {
	start, end := l.groups.Span(i)
	return l.values[start:end]
}

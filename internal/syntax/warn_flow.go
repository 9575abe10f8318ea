package syntax

import "slices"

// flow is what the warnings know of the paths through a function, up to the current token.
type flow struct {
	regions []region
	stopped bool // no path gets here
	// dead says the same for certain, where stopped also trusts the author. gcc links nothing that only dead code uses.
	dead bool
	// exits counts the tests just passed whose arms all leave, as in `if (x < 0) return 1; if (x >= 0) return 2;`.
	exits      int
	broke      bool // the innermost loop or switch has a break
	jumps      int  // break, continue, goto and return so far
	returns    int
	earlyReads []*earlyRead
}

// region is code that runs from its top or not at all: an arm of an if, a case, a loop, the right side of &&.
type region struct {
	start   int // position in parser.tokens
	loop    bool
	counter *counter
}

func (p *parser) openRegion(loop bool) {
	p.flow.regions = append(p.flow.regions, region{start: p.position, loop: loop})
}

func (p *parser) closeRegion() { p.flow.regions = p.flow.regions[:len(p.flow.regions)-1] }

// leaves says that no path gets here, or that the author evidently believes so, having covered case after case.
func (f *flow) leaves() bool { return f.stopped || f.exits >= 2 }

// fork is the state of an if, with its chain of else-ifs.
type fork struct {
	stopped     bool // before it
	exits       int
	arms, leave int
	hasElse     bool
	dead, lives bool // before it; at the end of some arm
}

func (p *parser) fork() fork {
	return fork{stopped: p.flow.stopped, dead: p.flow.dead, exits: p.flow.exits}
}

// arm reads the statement after an if or an else, whose keyword is at a position.
func (p *parser) arm(f *fork, keyword int) {
	if f.arms == 0 {
		p.openRegion(false) // for the conditions that follow
	}
	p.flow.stopped, p.flow.exits = f.stopped, 0
	p.openRegion(false)
	p.governed(keyword)
	p.closeRegion()
	f.lives, p.flow.dead = f.lives || !p.flow.dead, f.dead
	f.arms, f.leave = f.arms+1, f.leave+int(truth(p.flow.leaves()))
}

func (p *parser) join(f *fork) {
	if f.arms > 0 {
		p.closeRegion()
	}
	p.flow.stopped, p.flow.exits = f.stopped || f.hasElse && f.leave == f.arms, 0
	p.flow.dead = !f.lives && (f.dead || f.hasElse)
	if f.leave == f.arms {
		p.flow.exits = f.exits + f.arms
	}
}

// breakable is what a loop or a switch has to put back when it ends.
type breakable struct {
	stopped, dead, broke bool
	returns              int
}

func (p *parser) openBreakable(loop bool) breakable {
	outer := breakable{p.flow.stopped, p.flow.dead, p.flow.broke, p.flow.returns}
	p.flow.broke, p.flow.exits = false, 0
	p.openRegion(loop)
	return outer
}

// closeBreakable ends a loop or a switch. endless says that only a break leads out of it.
func (p *parser) closeBreakable(outer breakable, endless bool) {
	p.closeRegion()
	p.flow.stopped, p.flow.broke = outer.stopped || endless && !p.flow.broke, outer.broke
	p.flow.dead = p.flow.dead && outer.dead
	p.flow.exits = min(p.flow.returns-outer.returns, 1) // a search, and then `if (i == n) return -1;`
}

func alwaysTrue(condition operand) bool {
	return condition.invalid() || condition.known && condition.value != 0
}

func (p *parser) noteJump(keyword Kind) {
	f := &p.flow
	f.broke, f.returns = f.broke || keyword == KwBreak && !f.stopped, f.returns+int(truth(keyword == KwReturn))
	f.stopped, f.dead, f.jumps = true, true, f.jumps+1
}

func (p *parser) noteLabel() {
	p.flow.stopped, p.flow.dead, p.flow.exits = false, false, 0
	if n := len(p.flow.regions); n > 0 && !p.flow.regions[n-1].loop {
		p.flow.regions[n-1].start = p.position
	}
}

// neverReturn lists the library's functions that do not.
var neverReturn = []string{
	"exit", "abort", "_Exit", "_exit", "quick_exit", "longjmp", "__assert_fail", "__builtin_unreachable", "__builtin_trap",
}

// noteCall takes assert as an exit, since `assert(0)` is one.
func (p *parser) noteCall(callee operand) {
	p.noteEffect()
	if s := callee.symbol; s != nil && (s.neverReturns || !s.Initialized && slices.Contains(neverReturn, s.Name)) {
		p.flow.stopped = true
	}
}

// reviewFunction is called after the } of a function whose body had no error.
func (p *parser) reviewFunction(s specifiers, d declarator, symbol *Symbol) {
	symbol.neverReturns = symbol.neverReturns || p.flow.stopped && p.flow.returns == 0
	switch {
	case p.flow.leaves() || d.typ.Elem.Kind <= Void || d.name.expanded:
	case s.noType && p.flow.returns == 0: // the old way to write void
	case d.name.Text == "main" && p.program.Dialect.Year() != "89":
	case p.mayWarn(p.previous()):
		p.warn(MissingReturn, p.previous(), d.name.Text)
	}
}

package mutate

// Kind is a family of mutants.
type Kind string

// The kinds. docs/locate.md has examples.
const (
	Wording    Kind = "wording"
	Spacing    Kind = "spacing"
	Format     Kind = "format"
	Input      Kind = "input"
	Warned     Kind = "warned"
	Boundary   Kind = "boundary"
	Comparison Kind = "comparison"
	Logic      Kind = "logic"
	Widened    Kind = "widened"
	Narrowed   Kind = "narrowed"
	Operator   Kind = "operator"
	Formula    Kind = "formula"
	Sign       Kind = "sign"
	Order      Kind = "order"
	Constant   Kind = "constant"
	Character  Kind = "character"
	Variable   Kind = "variable"
	General    Kind = "general"
	OffByOne   Kind = "off-by-one"
	FirstValue Kind = "first-value"
	Type       Kind = "type"
	Size       Kind = "size"
	Branch     Kind = "branch"
	Moved      Kind = "moved"
	Exit       Kind = "exit"
	Update     Kind = "update"
	Printed    Kind = "printed"
	// These only gather evidence, and are never part of a patch.
	Removed Kind = "removed"
	Forced  Kind = "forced"
	Told    Kind = "told"
)

// priors say, from 0 to 1, how like a student's own fix each kind is. They decide what is tried when not all can be,
// and which of two mutants that do equally well is believed.
var priors = map[Kind]float64{
	Wording: 1, Spacing: .95, Format: .9, Input: .85, Warned: .9, Boundary: .8, Comparison: .5, Logic: .55, Widened: .45,
	Narrowed: .4, Operator: .4, Formula: .7, Sign: .45, Order: .5, Constant: .45, Character: .6, Variable: .35, General: .3,
	OffByOne: .3, FirstValue: .7, Type: .6, Size: .6, Branch: .55, Moved: .4, Exit: .35, Update: .25, Printed: .5,
	Removed: .65, Forced: .4, Told: .45,
}

// Prior is how like a student's own fix the kind is, from 0 to 1.
func (k Kind) Prior() float64 { return priors[k] }

// IsProbe says that the kind throws the student's work away, or writes expected output. It is only for evidence.
func (k Kind) IsProbe() bool { return k == Removed || k == Forced || k == Told }

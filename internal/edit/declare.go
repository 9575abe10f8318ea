package edit

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Variable is a way to declare a name: Type, then the name, then Suffix.
type Variable struct {
	Type, Suffix string
}

func (v Variable) String() string { return v.Type + v.Suffix }

// Variables are the declarations that an edit can add.
var Variables = []Variable{
	{"int", ""}, {"int", "=0"}, {"int", "=1"}, {"long", ""}, {"char", ""},
	{"float", ""}, {"float", "=0"}, {"double", ""}, {"double", "=0"},
	{"int", "[100]"}, {"int", "[100][100]"}, {"char", "[100]"}, {"float", "[100]"},
}

// undeclaredUses returns the uses of the undeclared variable at the site, or nil if it is not one.
func (s site) undeclaredUses() []int {
	if previous := s.Kind(s.i - 1); s.Facts[s.i].Role != syntax.Unknown || previous == syntax.Dot || previous == syntax.Arrow {
		return nil
	}
	return s.Unresolved(s.i)
}

func declare(v Variable) maker {
	return func(s site) []source.Edit {
		uses := s.undeclaredUses()
		if len(uses) == 0 {
			return nil
		}
		suffix := strings.NewReplacer("=", s.Style.Space+"="+s.Style.Space, "name", s.name).Replace(v.Suffix)
		return s.addDeclaration(v.Type, s.token().Text+suffix, uses[0], s.name == "")
	}
}

// addDeclaration declares something in the function's outermost block, before the token first. If it may
// come early, it joins the student's own declarations.
func (s site) addDeclaration(typ, declarator string, first int, early bool) []source.Edit {
	body, ok := s.BodyAround(first)
	if !ok {
		return nil
	}
	at := outline.None
	for i := body.Open + 1; i <= first; i++ {
		if !s.Facts[i].StartsItem || s.Places[i].Brace != body.Open || s.Kind(i) == syntax.KwElse {
			continue
		}
		if at = i; early && s.Facts[i].Context != syntax.InDeclaration {
			break
		}
	}
	for _, d := range s.Declarations {
		if early && body.Open < d.First && d.Last < first && s.Places[d.First].Brace == body.Open &&
			d.FirstDeclarator == d.First+1 && s.Word(d.First) == typ {
			return edits(s.after(d.Last, ","+s.Style.CommaSpace+declarator))
		}
	}
	if at == outline.None {
		return nil
	}
	return edits(s.statementBefore(at, typ+" "+declarator+";"))
}

// declareInFor turns `for (i = 0;` into `for (int i = 0;`.
func declareInFor(s site) []source.Edit {
	if s.Kind(s.i-2) != syntax.KwFor || s.Kind(s.i+1) != syntax.Assign || s.Facts[s.i].Role != syntax.Unknown {
		return nil
	}
	return edits(s.before(s.i, "int"))
}

// declareGlobal declares an int in front of the first function.
func declareGlobal(s site) []source.Edit {
	if len(s.undeclaredUses()) == 0 || len(s.Bodies) == 0 || s.InDirective(s.Bodies[0].First) {
		return nil
	}
	return edits(s.statementBefore(s.Bodies[0].First, "int "+s.token().Text+";"))
}

// hoist moves a declaration out of the loop or block that has ended before the site.
func hoist(s site) []source.Edit {
	body, ok := s.BodyAround(s.i)
	if !ok || len(s.undeclaredUses()) == 0 {
		return nil
	}
	for _, symbol := range slices.Backward(s.Symbols) {
		if symbol.Name != s.token().Text || symbol.Class != syntax.Variable || symbol.Token < body.Open || symbol.End > s.i {
			continue
		}
		if symbol.Token != symbol.TypeToken+1 || symbol.Last != symbol.Token || !symbol.Initialized || !s.declaredAlone(symbol) {
			return nil
		}
		if added := s.addDeclaration(s.Word(symbol.TypeToken), symbol.Name, symbol.TypeToken, true); added != nil {
			return append(added, s.remove(symbol.TypeToken, symbol.TypeToken))
		}
	}
	return nil
}

func (s site) declaredAlone(symbol *syntax.Symbol) bool {
	return !slices.ContainsFunc(s.Symbols, func(other *syntax.Symbol) bool {
		return other != symbol && other.TypeToken == symbol.TypeToken
	})
}

// ownVariable returns the variable, parameter or member at the site, if the program's own text declares it.
func (s site) ownVariable() *syntax.Symbol {
	symbol := s.Facts[s.i].Symbol
	if symbol == nil || symbol.Token < 0 || s.Word(symbol.Token) != symbol.Name || s.InDirective(symbol.Token) ||
		symbol.Last < symbol.Token || symbol.TypeToken > symbol.Token ||
		symbol.Class != syntax.Variable && symbol.Class != syntax.Parameter && symbol.Class != syntax.Member {
		return nil
	}
	return symbol
}

// retype changes the type word in the declaration of the name at the site.
func retype(text string) maker {
	return func(s site) []source.Edit {
		symbol := s.Facts[s.i].Symbol
		if symbol == nil || symbol.Token < 0 || symbol.Implicit() || s.Facts[s.i].Role != syntax.Refers ||
			!s.Kind(symbol.TypeToken).IsTypeWord() || s.Kind(symbol.TypeToken+1).IsTypeWord() || s.Word(symbol.TypeToken) == text {
			return nil
		}
		return edits(s.replace(symbol.TypeToken, symbol.TypeToken, text))
	}
}

// changeDeclarator adds a level of array or pointer to the declaration of the name at the site.
func changeDeclarator(prefix, suffix string) maker {
	return func(s site) []source.Edit {
		switch symbol := s.ownVariable(); {
		case symbol == nil || symbol.Token == s.i:
			return nil
		case prefix != "":
			return edits(s.before(symbol.Token, prefix))
		case symbol.Class == syntax.Parameter && symbol.Last == symbol.Token:
			return edits(s.after(symbol.Last, "[]"))
		default:
			return edits(s.after(symbol.Last, suffix))
		}
	}
}

// makeScalar takes the last level of array or pointer from the declaration of the name at the site.
func makeScalar(s site) []source.Edit {
	switch symbol := s.ownVariable(); {
	case symbol == nil || symbol.Token == s.i:
	case s.Kind(symbol.Last) == syntax.RBracket && s.Places[symbol.Last].Partner > symbol.Token:
		if open := s.Places[symbol.Last].Partner; !s.hasComment(open, symbol.Last) {
			return edits(s.remove(open, symbol.Last))
		}
	case s.Kind(symbol.Token-1) == syntax.Star:
		return edits(s.remove(symbol.Token-1, symbol.Token-1))
	}
	return nil
}

// setLength fills in the [] at the site, with text or else the site's name.
func setLength(text string) maker {
	return func(s site) []source.Edit {
		if s.kind() != syntax.LBracket || s.Kind(s.i+1) != syntax.RBracket || !s.inCode(2) {
			return nil
		}
		return edits(s.after(s.i, text+s.name))
	}
}

// dropInitializer takes the `= {0}` from an array that cannot have one.
func dropInitializer(s site) []source.Edit {
	if s.kind() != syntax.Assign || s.Kind(s.i-1) != syntax.RBracket || s.Kind(s.i+1) != syntax.LBrace || !s.inCode(2) {
		return nil
	}
	if end := s.Places[s.i+1].Partner; end != outline.None && !s.hasComment(s.i, end) {
		return edits(s.remove(s.i, end))
	}
	return nil
}

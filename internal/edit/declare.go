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
		like := s.otherLength()
		if like == "" && v.Suffix == "[like]" {
			return nil
		}
		suffix := strings.NewReplacer("=", s.spaced("="), "name", s.name, "like", like).Replace(v.Suffix)
		return s.addDeclaration(v.Type, s.token().Text+suffix, uses[0], s.name == "")
	}
}

// otherLength returns the constant length of the last array that is declared before the site, or else of the first after it.
func (s site) otherLength() (length string) {
	for _, symbol := range s.Symbols {
		at := symbol.Token
		if symbol.Class == syntax.Variable && symbol.Type.Kind == syntax.Array && symbol.Type.Length > 0 &&
			s.Kind(at+1) == syntax.LBracket && s.Kind(at+3) == syntax.RBracket && (at < s.i || length == "") {
			length = s.Word(at + 2)
		}
	}
	return length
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

// declareEarlier moves up the declaration of a variable that is used before it.
func declareEarlier(s site) []source.Edit {
	body, ok := s.BodyAround(s.i)
	uses := s.undeclaredUses()
	if !ok || len(uses) == 0 {
		return nil
	}
	for _, symbol := range s.Symbols {
		at := symbol.Token
		if symbol.Name != s.token().Text || symbol.Class != syntax.Variable || at < s.i || at > body.Close {
			continue
		}
		added := s.addDeclaration(s.Word(symbol.TypeToken), symbol.Name, uses[0], true)
		if added == nil || symbol.Last != at || symbol.Type.Elem != nil || !s.Kind(symbol.TypeToken).IsTypeWord() ||
			s.Kind(symbol.TypeToken+1).IsTypeWord() || s.hasComment(at-1, at+1) {
			return nil
		}
		switch {
		case symbol.Initialized && s.declaredAlone(symbol):
			return append(added, s.remove(symbol.TypeToken, symbol.TypeToken))
		case symbol.Initialized:
		case s.Kind(at-1) == syntax.Comma:
			return append(added, s.remove(at-1, at))
		case s.Kind(at+1) == syntax.Comma:
			return append(added, source.Edit{Span: source.Span{Start: s.Tokens[at].Start, End: s.Tokens[at+2].Start}})
		case s.Kind(at+1) == syntax.Semicolon:
			return append(added, s.remove(symbol.TypeToken, at+1))
		}
	}
	return nil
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

package edit

import (
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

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

func lengthLike(s site) []source.Edit {
	if s.kind() != syntax.LBracket {
		return nil
	}
	if length := s.otherLength(); length != "" {
		return setLength(length)(s)
	}
	return nil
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

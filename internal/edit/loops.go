package edit

import (
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// shortFor reads a for at the site that has two clauses of its three. It returns the ; between them, the ) and
// the loop's variable.
func (s site) shortFor() (semicolon, end int, variable string, ok bool) {
	if s.kind() != syntax.KwFor || s.Kind(s.i+1) != syntax.LParen || !s.inCode(2) {
		return 0, 0, "", false
	}
	count := 0
	end = s.Places[s.i+1].Partner
	for i := s.i + 2; i < end; i++ {
		if s.Kind(i) == syntax.Semicolon {
			semicolon, count = i, count+1
		} else if s.Kind(i) == syntax.Name && variable == "" {
			variable = s.Word(i)
		}
	}
	return semicolon, end, variable, end != outline.None && count == 1 && variable != ""
}

func (s site) spaced(operator string) string { return s.Style.Space + operator + s.Style.Space }

// startLoop turns `for (i < n; i++)` into `for (i = 0; i < n; i++)`.
func startLoop(s site) []source.Edit {
	if _, _, variable, ok := s.shortFor(); ok {
		return edits(s.after(s.i+1, variable+s.spaced("=")+"0;"+s.Style.CommaSpace))
	}
	return nil
}

// boundLoop turns `for (i = 0; i++)` into `for (i = 0; i < n; i++)`.
func boundLoop(s site) []source.Edit {
	if semicolon, _, variable, ok := s.shortFor(); ok && s.name != variable {
		return edits(s.after(semicolon, s.Style.CommaSpace+variable+s.spaced("<")+s.name+";"))
	}
	return nil
}

// stepLoop turns `for (i = 0; i < n)` into `for (i = 0; i < n; i++)`.
func stepLoop(s site) []source.Edit {
	if _, end, variable, ok := s.shortFor(); ok {
		return edits(s.after(end-1, ";"+s.Style.CommaSpace+variable+"++"))
	}
	return nil
}

// separateClauses turns `for (i = 0, i < n, i++)` into `for (i = 0; i < n; i++)`.
func separateClauses(s site) []source.Edit {
	open := s.Places[s.i].Bracket
	if s.kind() != syntax.Comma && s.kind() != syntax.Colon || s.Kind(open-1) != syntax.KwFor || !s.inCode(1) {
		return nil
	}
	var separators []int
	for i := open + 1; i < s.Places[open].Partner; i++ {
		if s.Kind(i) == s.kind() && s.Places[i].Bracket == open {
			separators = append(separators, i)
		}
	}
	if len(separators) != 2 || separators[0] != s.i {
		return nil
	}
	return s.replaceEach(separators, ";")
}

package edit

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// insertToken puts a token in front of the site's.
func insertToken(text string) maker {
	return func(s site) []source.Edit {
		gapless := s.Gap(s.i) == ""
		switch {
		case isWordByte(text[0]) || text == "(":
			if s.inCode(1) {
				return edits(s.before(s.i, text))
			}
		case !s.follows():
		case text == "{":
			return edits(s.openBrace(s.i - 1))
		case text == "}":
			if open := s.Places[s.i].Brace; open != outline.None {
				return edits(s.closeBrace(s.i-1, s.Header(s.unclosed(open))))
			}
		case text == "," && gapless:
			return edits(s.after(s.i-1, ","+s.Style.CommaSpace))
		case slices.Contains(attached, text):
			return edits(s.after(s.i-1, text))
		case s.OperandStart(s.i-1) == outline.None: // a prefix, such as the & in a scanf
			return edits(s.before(s.i, text))
		case gapless:
			return edits(s.after(s.i-1, s.Style.Space+text+s.Style.Space))
		default:
			return edits(s.after(s.i-1, " "+text))
		}
		return nil
	}
}

// unclosed picks the { that a new } at the site should line up with: of the braces around the site, the
// innermost that is indented deeper than the next }, which then keeps its own partner.
func (s site) unclosed(open int) int {
	if s.kind() == syntax.EOF || s.kind() == syntax.RBrace || !s.token().StartsLine {
		return open
	}
	for outer := open; outer != outline.None; outer = s.Places[outer].Brace {
		if s.Line(s.Header(outer)).Indent == s.Line(s.i).Indent {
			return outer
		}
	}
	return open
}

func replaceToken(text string) maker {
	return func(s site) []source.Edit {
		if !s.inCode(1) || s.token().Text == text {
			return nil
		}
		return edits(s.replace(s.i, s.i, text))
	}
}

// attach puts text straight after the previous token.
func attach(text string) maker {
	return func(s site) []source.Edit {
		if kind := s.Kind(s.i - 1); !s.follows() || kind != syntax.Name && kind != syntax.RBracket {
			return nil
		}
		return edits(s.after(s.i-1, text))
	}
}

func deleteTokens(n int) maker {
	return func(s site) []source.Edit {
		if !s.inCode(n) || s.Places[s.i].Line != s.Places[s.i+n-1].Line || s.hasComment(s.i, s.i+n-1) {
			return nil
		}
		return edits(s.remove(s.i, s.i+n-1))
	}
}

// closer returns the partner of the opening bracket at the site, or None.
func (s site) closer() int {
	if partner := s.Places[s.i].Partner; partner > s.i && s.inCode(1) && !s.InDirective(partner) {
		return partner
	}
	return outline.None
}

func deletePair(s site) []source.Edit {
	if end := s.closer(); end > s.i+1 {
		return edits(s.remove(s.i, s.i), s.remove(end, end))
	}
	return nil
}

// deleteGroup takes out a subscript or an argument list. The guard sees to it that little is in it.
func deleteGroup(s site) []source.Edit {
	if end := s.closer(); end > s.i+1 && s.kind() != syntax.LBrace && !s.hasComment(s.i, end) {
		return edits(s.remove(s.i, end))
	}
	return nil
}

func replacePair(pair string) maker {
	return func(s site) []source.Edit {
		if end := s.closer(); end != outline.None && s.token().Text != pair[:1] && s.Word(end) != pair[1:] {
			return edits(s.replace(s.i, s.i, pair[:1]), s.replace(end, end, pair[1:]))
		}
		return nil
	}
}

func swap(s site) []source.Edit {
	if !s.inCode(2) || s.Word(s.i) == s.Word(s.i+1) || s.Tokens[s.i+1].StartsLine || s.hasComment(s.i, s.i+1) || reverseOperator(s) != nil {
		return nil
	}
	return edits(s.replace(s.i, s.i+1, s.Word(s.i+1)+s.Gap(s.i+1)+s.Word(s.i)))
}

var reversedOperators = map[string]string{"=<": "<=", "=>": ">=", "=!": "!=", "<>": "!=", "===": "==", "!==": "!=", "-<": "->", ":=": "="}

func reverseOperator(s site) []source.Edit {
	if !s.inCode(2) || s.hasComment(s.i, s.i+1) || len(s.Word(s.i)) > 2 || len(s.Word(s.i+1)) > 1 {
		return nil
	}
	if text, ok := reversedOperators[s.Word(s.i)+s.Word(s.i+1)]; ok {
		return edits(s.replace(s.i, s.i+1, text))
	}
	return nil
}

// join takes out the blanks in `< =` or `print f`.
func join(s site) []source.Edit {
	if !s.inCode(2) || s.Gap(s.i+1) == "" || strings.Trim(s.Gap(s.i+1), " \t") != "" {
		return nil
	}
	left, right := s.Word(s.i), s.Word(s.i+1)
	words := isWordByte(left[len(left)-1]) && isWordByte(right[0])
	if !words && !slices.Contains(twoCharacterOperators, left+right) {
		return nil
	}
	return edits(source.Edit{Span: source.Span{Start: s.token().End, End: s.Tokens[s.i+1].Start}})
}

var (
	twoCharacterOperators = strings.Fields("<= >= == != += -= *= /= %= ++ -- && || -> << >>")
	attached              = strings.Fields("; , ) [ ] : . ++") // to the token before, with no blank
	leadingKeywords       = strings.Fields("return else int float double char long void case struct unsigned goto")
)

// split puts the blank into `return0` or `elseif`.
func split(s site) []source.Edit {
	if s.kind() != syntax.Name || !s.inCode(1) {
		return nil
	}
	for _, keyword := range leadingKeywords {
		if strings.HasPrefix(s.token().Text, keyword) {
			return edits(source.Insert(s.token().Start+len(keyword), " "))
		}
	}
	return nil
}

// multiply writes out a product such as 4ac, if its letters are variables.
func multiply(s site) []source.Edit {
	if s.kind() != syntax.BadNumber && s.Facts[s.i].Role != syntax.Unknown || !s.inCode(1) {
		return nil
	}
	rest := strings.TrimLeft(s.token().Text, "0123456789.")
	var factors []string
	if number := strings.TrimSuffix(s.token().Text, rest); number != "" {
		factors = append(factors, number)
	}
	for rest != "" {
		longest := ""
		for _, symbol := range s.Symbols {
			if len(symbol.Name) > len(longest) && strings.HasPrefix(rest, symbol.Name) && symbol.InScope(s.i) {
				longest = symbol.Name
			}
		}
		if longest == "" {
			return nil
		}
		factors, rest = append(factors, longest), rest[len(longest):]
	}
	if len(factors) < 2 {
		return nil
	}
	return edits(s.replace(s.i, s.i, strings.Join(factors, s.Style.Space+"*"+s.Style.Space)))
}

// splitOperand mends an undeclared `j1` or `ai` that is a variable and a number, or two variables, run together.
func splitOperand(between, after string) maker {
	return func(s site) []source.Edit {
		if s.Facts[s.i].Role != syntax.Unknown || !s.inCode(1) {
			return nil
		}
		text := s.token().Text
		for _, symbol := range s.Symbols {
			rest, found := strings.CutPrefix(text, symbol.Name)
			if found && rest != "" && symbol.Class <= syntax.Parameter && symbol.InScope(s.i) && (symbol.Type.Elem != nil) == (after != "") &&
				(strings.Trim(rest, "0123456789") == "" || len(s.Occurrences[rest]) > 0) {
				return edits(s.replace(s.i, s.i, symbol.Name+between+rest+after))
			}
		}
		return nil
	}
}

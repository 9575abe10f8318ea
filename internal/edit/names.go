package edit

import (
	"slices"
	"strings"
	"sync"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/spelling"
	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// maxNames bounds the program's own names that are offered. The latest declared are kept.
const maxNames = 48

// Name is a word that an edit could write. Symbol is nil for a keyword or a name of the library.
type Name struct {
	Text   string
	Symbol *syntax.Symbol
}

// CommonWords are the keywords and the library's names that beginners use, and so misspell.
var CommonWords = strings.Fields(`main printf scanf getchar putchar gets puts fgets strlen strcpy strcmp strcat malloc calloc
	realloc free exit abs fabs sqrt sqrtf pow sin cos tan exp log floor ceil rand atoi toupper tolower isdigit isalpha
	NULL EOF stdin INT_MAX INT_MIN FLT_MAX true false
	if else for while do switch case default break continue return sizeof void char int long float double unsigned
	struct const typedef`)

var libraryWords = sync.OnceValue(func() []string {
	words := syntax.Keywords()
	for _, entry := range library.All() {
		if entry.Kind != library.Tag && entry.Name[0] != '_' && entry.Headers != (library.HeaderSet{}) {
			words = append(words, entry.Name)
		}
	}
	return words
})

// Names lists what an edit at a token could write.
func Names(o *outline.Outline, token int, use NameUse) []Name {
	var names []Name
	add := func(text string, symbol *syntax.Symbol) {
		if (use != AsReplacement || text != o.Word(token)) && !slices.ContainsFunc(names, func(n Name) bool { return n.Text == text }) {
			names = append(names, Name{text, symbol})
		}
	}
	wanted := wantedClasses(o, token, use)
	for _, symbol := range slices.Backward(o.Symbols) {
		if len(names) < maxNames && symbol.InScope(token) && slices.Contains(wanted, symbol.Class) {
			add(strings.TrimSpace(symbol.Name), symbol)
		}
	}
	if use == AsReplacement && o.Kind(token) == syntax.Name && len(wanted) > 1 {
		word := o.Word(token)
		for _, common := range CommonWords {
			if Alike(word, common, 2) {
				add(common, nil)
			}
		}
		if len(word) > 3 && o.Facts[token].Role != syntax.Refers {
			for _, other := range libraryWords() {
				if Alike(word, other, 1) {
					add(other, nil)
				}
			}
		}
	}
	return names
}

func wantedClasses(o *outline.Outline, token int, use NameUse) []syntax.Class {
	switch previous := o.Kind(token - 1); {
	case use != AsReplacement && use != AsOperand:
	case previous == syntax.Dot || previous == syntax.Arrow:
		return []syntax.Class{syntax.Member}
	case previous == syntax.KwStruct:
		return []syntax.Class{syntax.TagName}
	case use == AsReplacement:
		return []syntax.Class{syntax.Variable, syntax.Parameter, syntax.MacroName, syntax.Enumerator, syntax.FunctionName, syntax.TypeName}
	}
	return []syntax.Class{syntax.Variable, syntax.Parameter, syntax.MacroName}
}

// Alike says whether word could be meant, whatever its case, for known with at most that many slips.
func Alike(word, known string, slips int) bool {
	if len(word) > len(known)+slips || len(known) > len(word)+slips {
		return false
	}
	return spelling.Distance(strings.ToLower(word), strings.ToLower(known)) <= min(slips, len(known)/2)
}

func rename(s site) []source.Edit {
	if kind := s.kind(); !s.inCode(1) || kind != syntax.Name && kind != syntax.BadNumber && kind != syntax.Integer {
		return nil
	}
	return edits(s.replace(s.i, s.i, s.name))
}

func (s site) replaceEach(tokens []int, text string) (list []source.Edit) {
	for _, i := range tokens {
		list = append(list, s.replace(i, i, text))
	}
	return list
}

// renameAll mends one misspelling wherever the function has it.
func renameAll(s site) []source.Edit {
	if s.kind() != syntax.Name {
		return nil
	}
	if uses := s.Unresolved(s.i); len(uses) > 1 && slices.Contains(uses, s.i) {
		return s.replaceEach(uses, s.name)
	}
	return nil
}

// renameDeclaration gives the undeclared name at the site to a declaration that nothing uses.
func renameDeclaration(s site) []source.Edit {
	if role := s.Facts[s.i].Role; role != syntax.Unknown && role != syntax.UnknownCallee {
		return nil
	}
	for _, symbol := range slices.Backward(s.Symbols) {
		if symbol.Name == s.name && symbol.InScope(s.i) && symbol.Uses == 0 && s.Word(symbol.Token) == s.name && s.name != "main" {
			return edits(s.replace(symbol.Token, symbol.Token, s.token().Text))
		}
	}
	return nil
}

func insertName(s site) []source.Edit {
	if !s.inCode(1) {
		return nil
	}
	return edits(s.before(s.i, s.name))
}

func insertIndex(s site) []source.Edit { return attach("[" + s.name + "]")(s) }

// appendArgument adds an argument, text or else the site's name, in front of a comma or a ).
func appendArgument(text string) maker {
	return func(s site) []source.Edit {
		if kind := s.kind(); !s.follows() || kind != syntax.Comma && kind != syntax.RParen || s.Kind(s.i-1) == syntax.LParen {
			return nil
		}
		return edits(s.after(s.i-1, ","+s.Style.CommaSpace+text+s.name))
	}
}

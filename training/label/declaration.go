package label

import (
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/syntax"
)

// declaresVariable says whether a kind of edit adds a declaration to the function. Where the student put
// theirs makes no difference to the program, so these are labelled by meaning and not by distance.
func declaresVariable(kind *edit.Kind) bool {
	return kind.Action == edit.Declare && kind.Name != "declare in for" && kind.Name != "hoist declaration"
}

// declaration returns the edit that declares the undeclared name as the fixed program does, unless found,
// the edits found by distance, mend it in another way.
func (l labeller) declaration(found []choice) []choice {
	at := l.problem.Token
	if l.problem.Kind != syntax.Undeclared || l.partner[at] < 0 {
		return nil
	}
	symbol := l.fixed.Facts[l.partner[at]].Symbol
	if symbol == nil || symbol.Class != syntax.Variable || symbol.Token < 0 {
		return nil
	}
	for _, c := range found {
		if kind := edit.Catalogue[c.kind]; kind.Action == edit.Declare {
			return []choice{c}
		}
	}
	if len(found) > 0 && (l.window[found[0].position] != at || edit.Catalogue[found[0].kind].Action != edit.Insert) {
		return nil
	}
	position, _ := slices.BinarySearch(l.window, at)
	wanted, length := l.declarationOf(symbol)
	for _, name := range []string{"earlier", "int[like]", wanted} {
		k := slices.IndexFunc(edit.Catalogue, func(kind edit.Kind) bool { return kind.Name == "declare "+name })
		if k < 0 {
			continue
		}
		edits := edit.Catalogue[k].Make(l.Outline, at, length)
		if len(edits) == 0 || name == "int[like]" && (wanted != "int[100]" || !strings.Contains(edits[0].Text, "["+l.fixed.Tokens[symbol.Token+2].Text+"]")) {
			continue
		}
		if name == "earlier" {
			length = ""
		}
		return []choice{{position: position, kind: k, name: length, edits: edits}}
	}
	return nil
}

var typeWords = map[syntax.TypeKind]string{
	syntax.Int: "int", syntax.Long: "long", syntax.LongLong: "long", syntax.Char: "char", syntax.Float: "float", syntax.Double: "double",
}

// declarationOf words a symbol of the fixed program as the catalogue would, with the name that is its length, if any.
func (l labeller) declarationOf(symbol *syntax.Symbol) (wording, length string) {
	tokens, typ := l.fixed.Tokens, symbol.Type
	if typ.Kind == syntax.Array && typ.Elem.Kind == syntax.Int && typ.Length == syntax.VariableLength && symbol.Last == symbol.Token+3 {
		return "int[name]", tokens[symbol.Token+2].Text
	}
	suffix := ""
	for ; typ.Kind == syntax.Array; typ = typ.Elem {
		suffix += "[100]"
	}
	if symbol.Depth == 0 && typ.Kind == syntax.Int && suffix == "" {
		return "global", ""
	}
	// A starting value counts only if the first use does not overwrite it.
	at := l.problem.Token
	overwritten := l.Kind(at+1) == syntax.Assign && l.Word(at+2) != l.Word(at) && l.Places[at].BraceDepth <= 1 ||
		l.Kind(at-2) == syntax.KwFor && l.Kind(at+1) == syntax.Assign
	if symbol.Initialized && suffix == "" && !overwritten && symbol.Token != l.partner[at] && symbol.Last+2 < len(tokens) {
		switch tokens[symbol.Last+2].Text {
		case "0", "0.0":
			suffix = "=0"
		case "1":
			suffix = "=1"
		}
	}
	return typeWords[typ.Kind] + suffix, ""
}

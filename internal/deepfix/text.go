package deepfix

import (
	"slices"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/source"
)

// arrayLength stands for a NUM in a new line, which has no literal of its own to take.
const arrayLength = "100"

// Edits turns a fix of a listing, which is the program's own but for its names, back into text. It returns
// nil if the fix changes nothing, or if the line's names, literals and keywords do not survive it.
func (p *Program) Edits(listing Listing, fix Fix) (edit.Action, []source.Edit) {
	switch fix.Where {
	case Nowhere:
		return "", nil
	case Instead:
		return p.replace(p.Firsts[fix.Line], listing[fix.Line], fix.Symbols)
	}
	return edit.Declare, p.insert(fix)
}

// replace changes the punctuation between a line's words, and leaves every other byte as it is.
func (p *Program) replace(token int, old, written []Symbol) (action edit.Action, edits []source.Edit) {
	o := outline.New(p.Program)
	for {
		was, is := signs(old), signs(written)
		if !slices.Equal(old[:was], written[:is]) {
			kind, made := edit.Rewrite(o, token, token+was, spellAll(written[:is]))
			if made == nil {
				return "", nil
			}
			if action = kind.Action; edits != nil {
				action = edit.Rewritten
			}
			edits = append(edits, made...)
		}
		switch {
		case was == len(old) && is == len(written):
			return action, edits
		case was == len(old) || is == len(written) || old[was] != written[is]:
			return "", nil
		}
		token, old, written = token+was+1, old[was+1:], written[is+1:]
	}
}

// signs counts the punctuation that some symbols start with.
func signs(symbols []Symbol) (n int) {
	for n < len(symbols) && symbols[n].isPunctuation() {
		n++
	}
	return n
}

func spellAll(symbols []Symbol) (words []string) {
	for _, s := range symbols {
		words = append(words, s.String())
	}
	return words
}

// insert writes a new line, indented like the one that will follow it.
func (p *Program) insert(fix Fix) []source.Edit {
	text := ""
	for i, s := range fix.Symbols {
		word := s.String()
		switch {
		case s.inPool() && int(s-firstName) < len(p.Names):
			word = p.Names[s-firstName]
		case s == Number:
			word = arrayLength
		case s < firstWord:
			return nil
		}
		if i > 0 && !fix.Symbols[i-1].isPunctuation() && (!s.isPunctuation() || word == "*") {
			text += " "
		}
		text += word
	}
	next := p.Firsts[fix.Line]
	if fix.Where == After {
		next += len(p.Listing[fix.Line])
	}
	o := outline.New(p.Program)
	if text == "" || next == len(p.Tokens)-1 {
		return nil
	}
	return []source.Edit{source.Insert(p.Tokens[next].Start, text+o.Style.Newline+o.Line(next).Margin)}
}

package corrupt

import (
	"strings"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/label"
)

const longestHabit = 6 // tokens

// habit is one real mistake, to be made again wherever a correct program has tokens of the same kinds.
type habit struct {
	// right is what was meant, with one more token on each side, and wrong what was typed between those two.
	right, wrong []syntax.Token
	context      syntax.Context
}

// Learn adds a student's mistake to those that are copied. Mistakes of names and braces are not local, and are left to the list.
func (c *Corrupter) Learn(step label.Step) {
	first, wrong, right := syntax.Trim(step.Before.Tokens, step.After.Tokens)
	if first == 0 || len(wrong) > longestHabit || len(right) > longestHabit || first+len(right) >= len(step.After.Tokens)-1 ||
		step.Action == edit.Rename || step.Action == edit.Declare ||
		len(wrong) == 0 && len(right) == 1 && (right[0].Kind == syntax.Semicolon || right[0].Kind == syntax.RBrace) {
		return
	}
	c.habits = append(c.habits, habit{step.After.Tokens[first-1 : first+len(right)+1], wrong, step.After.Facts[first].Context})
}

func (h habit) apply(v victim) []source.Edit {
	left := v.pick(func(i int) bool {
		for k, token := range h.right {
			if v.Kind(i+k) != token.Kind || k > 0 && v.Tokens[i+k].StartsLine != token.StartsLine {
				return false
			}
		}
		return v.Facts[i+1].Context == h.context
	})
	if left == outline.None {
		return nil
	}
	last := left + len(h.right) - 2
	var text strings.Builder
	for k, token := range h.wrong {
		if k > 0 && h.wrong[k-1].End < token.Start {
			text.WriteByte(' ')
		}
		word := token.Text
		for j, meant := range h.right { // the same name or number as in this program
			if meant.Text == token.Text {
				word = v.Word(left + j)
			}
		}
		text.WriteString(word)
	}
	switch {
	case len(h.wrong) == 0:
		return one(v.drop(left+1, last))
	case last > left:
		return one(v.rewrite(left+1, last, text.String()))
	case h.wrong[0].StartsLine:
		return one(source.Insert(v.Tokens[left].End, "\n"+v.Line(left).Margin+text.String()))
	case h.wrong[0].Kind.IsWord() || h.wrong[0].Kind.IsLiteral():
		return one(source.Insert(v.Tokens[left].End, " "+text.String()+" "))
	}
	return one(source.Insert(v.Tokens[left].End, text.String()))
}

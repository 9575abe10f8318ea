package explain

import (
	"strconv"
	"strings"

	"cmend/internal/source"
)

// change is some edits in words, as an order and as a question. Neither has its capital or its last mark.
type change struct {
	order, ask string
	// vague says that the edits were too many for words, which only point to the diff.
	vague bool
}

func newChange(form string, value func(string) string) change {
	return change{fill(field(common, form), value), fill(field(common, "ask-"+form), value), form == "shown"}
}

// from names the line of a change, unless that is the line that the student is reading about.
func (c change) from(home, line int) change {
	if home == line {
		return c
	}
	at := func(text string) string { return phrase("elsewhere", "{text}", text, "{line}", strconv.Itoa(line)) }
	return change{at(c.order), at(c.ask), c.vague}
}

func (c change) sentence() string { return capital(phrase("sentence", "{text}", c.order)) }

// change words the site's edits for a student who is reading about the line home.
func (s site) change(home int) change {
	first := s.Edits[0]
	inToken := s.Tokens[s.i].Start < first.Start
	// A lone quote or blank says little without the text around it.
	if !s.uniform() || inToken || s.old == s.new || strings.ContainsAny(s.new, `"\`) && s.old == "" && s.new[0] != '#' {
		edits := make([]source.Edit, len(s.Edits))
		for i, e := range s.Edits {
			edits[i] = source.Edit{Span: s.origin(e.Span), Text: e.Text}
		}
		return s.Original.rewrite(edits, home)
	}
	form := "replace"
	switch {
	case s.new == "":
		form = "remove"
	case s.old == "":
		form = "add"
	}
	switch {
	case len(s.Edits) > 1:
		return newChange(form+"-each", s.value)
	case form == "add" && (s.i == 0 || first.Start == s.Tokens[s.i].Start && (s.Tokens[s.i].StartsLine || s.Kind(s.i).IsWord())):
		form = "add-before"
	case form == "add", !s.Tokens[s.i].StartsLine && !s.Kind(s.i).IsWord(): // a line may have several of one sign
		form += "-after"
	}
	return newChange(form, s.value).from(home, s.Original.line(s.origin(s.span()).Start))
}

// rewrite words any edits of the original, in the order of the text, by quoting what they span before and after.
func (o Original) rewrite(edits []source.Edit, home int) change {
	start, end := edits[0].Start, edits[len(edits)-1].End
	line := o.line(start)
	bounds := o.Lines.Line(line)
	if end > bounds.End || end-start > longestQuote {
		return newChange("shown", nil)
	}
	// The rest of the line if it is short, or else the words that the edits touch.
	if len(strings.TrimSpace(o.Text[bounds.Start:bounds.End])) <= longestPhrase {
		start, end = bounds.Start, bounds.End
	} else {
		start = bounds.Start + strings.LastIndexAny(o.Text[bounds.Start:max(start-1, bounds.Start)], " \t") + 1
		from := min(end+1, bounds.End)
		end = from + strings.IndexAny(o.Text[from:bounds.End]+" ", " \t")
	}
	local := make([]source.Edit, len(edits))
	for i, e := range edits {
		local[i] = source.Edit{Span: source.Span{Start: e.Start - start, End: e.End - start}, Text: e.Text}
	}
	old, written := o.Text[start:end], source.Apply(o.Text[start:end], local)
	if max(len(strings.TrimSpace(old)), len(strings.TrimSpace(written))) > longestQuote || quote(old) == quote(written) ||
		strings.TrimSpace(old) == "" || strings.TrimSpace(written) == "" {
		return newChange("shown", nil)
	}
	values := map[string]string{"old": quote(strings.TrimPrefix(old, "\ufeff")), "new": quote(strings.TrimPrefix(written, "\ufeff"))}
	return newChange("replace", func(name string) string { return values[name] }).from(home, line)
}

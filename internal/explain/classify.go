package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cmend/internal/edit"
	"cmend/internal/paste"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// byAction picks the entry for each kind of edit. A rule returns "" where it has no diagnosis.
var byAction = map[edit.Action]func(site) string{
	paste.Fences:      always("markdown-fence"),
	paste.LineNumbers: always("line-numbers"),
	paste.Entities:    always("html-entities"),
	paste.LookAlikes:  site.lookAlikes,
	edit.Insert:       site.tokens,
	edit.Delete:       site.tokens,
	edit.Replace:      site.tokens,
	edit.Rename:       site.rename,
	edit.Reorder:      site.reorder,
	edit.Join:         always("extra-space"),
	edit.Split:        always("missing-space"),
	edit.Multiply:     always("missing-multiplication"),
	edit.Parenthesize: site.parenthesize,
	edit.Brace:        always("missing-braces"),
	edit.Quote:        site.quotes,
	edit.Escape:       always("missing-backslash"),
	edit.JoinLines:    always("string-over-lines"),
	edit.Comment:      site.comment,
	edit.Cast:         site.cast,
	edit.Power:        always("power"),
	edit.Declare:      site.declare,
	edit.Retype:       always(""), // the problem says what is wrong with the type
	edit.Resize:       site.resize,
	edit.Include:      always("missing-include"),
	edit.FixDirective: site.directive,
	edit.Prototype:    site.prototype,
	edit.Square:       always("power"),
	edit.SplitOperand: site.splitOperand,
	edit.CompleteLoop: always("for-semicolons/short"),
	edit.Rewritten:    always(""),
}

func always(key string) func(site) string { return func(site) string { return key } }

// vague are the problems that say where the checker stopped, and little of what is wrong.
var vague = []source.Kind{
	syntax.Expected, syntax.ExpectedExpression, syntax.ExpectedName, syntax.ExpectedType, source.CompilerError,
}

// fixKey is the entry for the site's edits: their own diagnosis, or else the problem's, or else a catch-all.
func (s site) fixKey() string {
	if slices.Contains(s.Warnings, s.Problem) {
		return s.problemKey()
	}
	if rule, ok := byAction[s.Action]; ok {
		if key := rule(s); key != "" {
			return key
		}
	}
	switch {
	case !slices.Contains(vague, s.Problem.Kind), s.Problem.Kind == syntax.ExpectedName && s.Kind(s.Problem.Token).IsLiteral():
		return s.problemKey()
	case s.uniform() && s.old == "" && s.i > 0:
		return "other-missing"
	case s.uniform() && s.new == "":
		return "other-extra"
	}
	return "other-change"
}

// when returns key if the condition holds, so that cmp.Or can list rules, the first that holds winning.
func when(condition bool, key string) string {
	if condition {
		return key
	}
	return ""
}

func (s site) lookAlikes() string {
	variants := map[string]bool{}
	for _, e := range s.Edits {
		r, _ := utf8.DecodeRuneInString(s.Text[e.Start:])
		variants[cmp.Or(
			when(strings.TrimSpace(e.Text) == "", "/spaces"),
			when('！' <= r && r <= '～' || '、' <= r && r <= '】', "/full-width"),
			when(e.Text == `"` || e.Text == "'", "/quotes"),
			when(strings.Trim(e.Text, "-") == "", "/dashes"),
		)] = true
	}
	if len(variants) > 1 {
		return "look-alike-character/mixed"
	}
	return "look-alike-character" + slices.Collect(maps.Keys(variants))[0]
}

// unknown says that the token at the site is a name that nothing declares.
func (s site) unknown() bool {
	kind, previous := s.Problem.Kind, s.Kind(s.i-1)
	if s.old != s.Word(s.i) || previous == syntax.Dot || previous == syntax.Arrow {
		return false
	}
	return s.Facts[s.i].Role == syntax.Unknown || s.old == s.Problem.Name && (kind == source.Undefined || kind == syntax.UnknownType)
}

func (s site) rename() string {
	alike, word := edit.Alike(s.old, s.new, 2) && len(s.old) > 1, kindOf(s.old) == syntax.Name
	own := slices.ContainsFunc(s.Symbols, func(symbol *syntax.Symbol) bool { return symbol.Name == s.new && symbol.Token >= 0 })
	return cmp.Or(
		when(strings.EqualFold(s.old, s.new), "wrong-case"),
		when(s.Problem.Kind == syntax.MisspeltMain, s.problemKey()),
		when(word && alike && kindOf(s.new).IsKeyword(), "misspelt-keyword"),
		when(s.new == s.Problem.Name && s.Facts[s.i].Role == syntax.Declares, "misspelt-name/declaration"),
		when(s.unknown() && !own && library.Lookup(s.old) == nil && s.Facts[s.i].Role == syntax.UnknownCallee, "misspelt-name/library"),
		when(s.unknown() && alike, "misspelt-name"),
		when(s.unknown(), "misspelt-name/other"),
	)
}

func (s site) reorder() string {
	return cmp.Or(
		when(s.Kind(s.i) == syntax.Assign && s.Kind(s.i+1) != syntax.Name && kindOf(s.new) != syntax.EOF, "unknown-operator"),
		when(s.Kind(s.i) == syntax.Semicolon && isCloser(s.Kind(s.i+1)), "misplaced-semicolon"),
		"wrong-order",
	)
}

func (s site) parenthesize() string {
	return cmp.Or(
		when(takesCondition(s.Kind(s.i-1)), "condition-parentheses"),
		when(s.Problem.Kind == syntax.NotAssignable, "assignment-parentheses"),
		when(s.Kind(s.i-1) == syntax.Name, "call-parentheses"),
	)
}

func (s site) quotes() string {
	switch kind, problem := s.Kind(s.i), s.Problem.Kind; {
	case problem == syntax.MalformedLiteral:
		return ""
	case (kind == syntax.String || kind == syntax.Character) && s.old == s.Word(s.i) && s.new != "" && s.new[0] != s.old[0]:
		return "wrong-quotes"
	case s.old != "" && s.new == "'"+s.old+"'":
		return "unquoted-text/character"
	case s.loneQuote() == syntax.Quote:
		return "unclosed-string"
	case s.loneQuote() == syntax.Apostrophe:
		return "unclosed-character"
	case s.uniform() && s.old == "" && len(s.Edits) == 2:
		return "unquoted-text"
	}
	return "misplaced-quote"
}

// loneQuote is the kind of the first quote without a partner on the line of the first edit, or EOF.
func (s site) loneQuote() syntax.Kind {
	i := s.i
	if s.Edits[0].Start < s.Tokens[i].Start && i > 0 {
		i--
	}
	for _, token := range s.Tokens[s.Line(i).First:s.Line(i).End] {
		if token.Kind == syntax.Quote || token.Kind == syntax.Apostrophe {
			return token.Kind
		}
	}
	return syntax.EOF
}

func (s site) comment() string {
	return cmp.Or(when(s.Kind(s.i) == syntax.OpenComment, "unclosed-comment"), "comment-marks")
}

func (s site) cast() string { return when(s.old != "", "cast") }

func (s site) resize() string {
	return cmp.Or(when(s.Problem.Kind == syntax.ExpectedExpression, "empty-index"), when(s.old == "", "missing-array-size/guess"))
}

func (s site) declare() string {
	if s.Problem.Kind != syntax.Undeclared {
		return ""
	}
	words := strings.FieldsFunc(s.declaration(), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(
		when(s.declaredElsewhere() != nil && s.uniform(), "out-of-scope/new"),
		when(s.declaredElsewhere() != nil, "out-of-scope"),
		when(!s.uniform() && s.declaredLater(), "undeclared/later"),
		when(s.uniform() && slices.Contains(words, s.Problem.Name), "undeclared/new"),
	)
}

func (s site) directive() string {
	return cmp.Or(
		when(s.Problem.Kind == syntax.MissingHeader, "misspelt-header"),
		when(strings.Contains(s.new, "include"), "bad-include"),
		"bad-define",
	)
}

func (s site) prototype() string {
	return when(s.old == "" && s.Problem.Kind == syntax.Conflicting, "missing-prototype")
}

func (s site) splitOperand() string {
	return when(s.Problem.Kind == syntax.Undeclared, "undeclared/joined")
}

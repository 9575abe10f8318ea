package engine

import (
	"context"
	"maps"
	"slices"

	"cmend/internal/edit"
	"cmend/internal/foreign"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// withoutHeaders repairs what it can of a program some of whose headers are nowhere to be found. Any name may
// come from them, so it mends only what comes before the first unknown name, and reports no error from there on.
func (e Engine) withoutHeaders(ctx context.Context, program *syntax.Program, missing []syntax.Problem) (repair.Result, error) {
	dialect := program.Dialect
	dialect.WarningsAsErrors, dialect.Headers = false, map[string]string{}
	maps.Copy(dialect.Headers, program.Dialect.Headers)
	for _, header := range missing {
		dialect.Headers[header.Name] = ""
	}
	result, err := repair.Search(ctx, syntax.Check(program.Text, dialect), noNames{e.Proposer}, nil, nil, repair.Quick)
	if err != nil {
		return repair.Result{}, err
	}
	if first := slices.IndexFunc(result.Errors, isAboutName); first >= 0 {
		result.Errors = result.Errors[:first]
	}
	result.Program = syntax.Check(result.Program.Text, program.Dialect)
	result.Errors = append(missingHeaders(result.Program.Errors), result.Errors...)
	return repair.Result{Repair: result.Repair}, nil
}

// brokenHeader finds a course's header with a mistake of its own, which no edit of the program should make up for.
// It checks the lines of the program up to each such #include by themselves.
func brokenHeader(program *syntax.Program) (_ syntax.Problem, ok bool) {
	const mostHeaders = 32
	if len(program.Errors) == 0 || len(program.Dialect.Headers) == 0 {
		return syntax.Problem{}, false
	}
	checked := 0
	for i, token := range program.Tokens[:program.Errors[0].Token+1] {
		if program.Facts[i].Context != syntax.InDirective || checked == mostHeaders {
			break
		}
		if i == 0 || program.Tokens[i-1].Text != "include" || len(token.Text) < 3 {
			continue
		}
		name := token.Text[1 : len(token.Text)-1]
		if _, own := program.Dialect.Headers[name]; !own {
			continue
		}
		checked++
		if slices.ContainsFunc(syntax.Check(program.Text[:token.End], program.Dialect).Errors, func(p syntax.Problem) bool {
			return p.Token >= i && p.Kind != source.Undefined && p.Kind != syntax.MissingHeader && p.Kind != syntax.UnmatchedIf
		}) {
			return syntax.Problem{Diagnostic: source.Diagnostic{Kind: syntax.BadInclude, Span: token.Span, Name: name, Detail: "inside"}, Token: i}, true
		}
	}
	return syntax.Problem{}, false
}

func missingHeaders(errors []syntax.Problem) []syntax.Problem {
	return slices.DeleteFunc(slices.Clone(errors), func(p syntax.Problem) bool { return p.Kind != syntax.MissingHeader })
}

// isAboutName says whether a header could have prevented an error.
func isAboutName(problem syntax.Problem) bool {
	switch problem.Kind {
	case syntax.Undeclared, syntax.UnknownType, syntax.IncompleteType, syntax.NoMember, syntax.ExpectedType, source.Undefined:
		return true
	}
	return false
}

// noNames is a proposer that neither declares nor changes a name.
type noNames struct{ Proposer }

func (p noNames) Propose(o *outline.Outline, problem syntax.Problem, limit int) []propose.Proposal {
	if isAboutName(problem) {
		return nil
	}
	return slices.DeleteFunc(p.Proposer.Propose(o, problem, limit), func(proposal propose.Proposal) bool {
		return slices.Contains([]edit.Action{edit.Declare, edit.Rename, edit.Retype, edit.Prototype}, proposal.Kind.Action)
	})
}

// noTurbo is a proposer that does not take one of Turbo C's functions for a misspelling.
type noTurbo struct{ Proposer }

func (p noTurbo) Propose(o *outline.Outline, problem syntax.Problem, limit int) []propose.Proposal {
	if foreign.IsTurbo(problem.Diagnostic) {
		return nil
	}
	return p.Proposer.Propose(o, problem, limit)
}

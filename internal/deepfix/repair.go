package deepfix

import (
	"context"
	"math"
	"slices"

	"cmend/internal/model/sequence"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Rounds is the most fixes that one program gets.
const Rounds = 5

// LongestFix is the most symbols that a network writes.
const LongestFix = 63

// Why a program was skipped, as codes of the catalogue of mistakes.
const (
	tooLong      = "too-long-for-deepfix"
	tooManyNames = "too-many-names-for-deepfix"
)

// Load reads the weights of either network.
func Load(data []byte) (*sequence.Model, error) { return sequence.Load(data, Config(sequence.Size{})) }

// System is the two networks. It is safe for concurrent use.
type System struct {
	Typos sequence.Decoder // sees every name as ID
	Names sequence.Decoder // declares variables
}

// Repair asks for one fix a round, and keeps it if the program then has no more errors than before.
// The compiler counts those or, if it is nil, the quick checker. No fix is ever sure.
func (s System) Repair(ctx context.Context, program *syntax.Program, compiler repair.Compiler) (result repair.Result, err error) {
	errors, err := Errors(ctx, program, compiler)
	for err == nil && len(errors) > 0 && len(result.Steps) < Rounds {
		r := round{Program: Read(program), compiler: compiler, errors: errors}
		if result.Skipped, err = s.play(ctx, &r); r.after == nil {
			break
		}
		result.Steps, program, errors = append(result.Steps, r.step), r.after, r.errors
	}
	if err != nil {
		return repair.Result{}, err
	}
	steps := result.Steps
	result.Repair, err = repair.Judge(ctx, program, compiler)
	result.Steps = steps
	return result, err
}

// Errors is the oracle's word on a program.
func Errors(ctx context.Context, program *syntax.Program, compiler repair.Compiler) (errors []source.Diagnostic, err error) {
	if compiler == nil {
		for _, problem := range program.Errors {
			errors = append(errors, problem.Diagnostic)
		}
		return errors, ctx.Err()
	}
	verdicts, err := compiler.Check(ctx, []string{program.Text}, program.Dialect)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(verdicts[0], func(d source.Diagnostic) bool { return d.Kind == source.ClangOnly }), nil
}

// round is one try at a program. If a fix is kept, after is the program with it, and errors are that one's.
type round struct {
	*Program
	compiler repair.Compiler
	errors   []source.Diagnostic
	step     repair.Step
	after    *syntax.Program
}

func (s System) play(ctx context.Context, r *round) (skipped string, err error) {
	if length := r.Listing.Length(); length == 0 {
		return "", nil
	} else if length > Longest {
		return tooLong, nil
	}
	if err := r.try(ctx, s.Typos, r.Listing.Rename(nil)); err != nil || r.after != nil {
		return "", err
	}
	if len(r.Names) > Pool {
		return tooManyNames, nil
	}
	return "", r.try(ctx, s.Names, r.Listing)
}

func (r *round) try(ctx context.Context, network sequence.Decoder, listing Listing) error {
	results, err := network.Decode([]sequence.Job{{Input: listing.Input(), Beam: 1, Longest: LongestFix}})
	if err != nil || len(results[0].Found) == 0 {
		return err
	}
	output := results[0].Found[0]
	fix, ok := listing.Parse(output.Symbols)
	if !ok {
		return nil
	}
	action, edits := r.Edits(listing, fix)
	if edits == nil {
		return nil
	}
	after := syntax.Check(source.Apply(r.Text, edits), r.Dialect)
	errors, err := Errors(ctx, after, r.compiler)
	if err != nil || len(errors) > len(r.errors) || after.PastLimit() {
		return err
	}
	r.step = repair.Step{
		Before: r.Program.Program, Problem: r.problem(fix, edits), Action: action, Edits: edits,
		Belief: math.Exp(-float64(output.Cost)), Advances: true, Attention: r.attention(output),
	}
	r.after, r.errors = after, errors
	return nil
}

// problem picks the error that a fix is explained by: the name that it declares, or else the first from its line on.
func (r *round) problem(fix Fix, edits []source.Edit) syntax.Problem {
	for _, p := range r.Errors {
		name := slices.Index(r.Names, p.Name)
		if fix.Where == Instead && p.Token >= r.Firsts[fix.Line] ||
			p.Kind == syntax.Undeclared && name >= 0 && slices.Contains(fix.Symbols, firstName+Symbol(name)) {
			return p
		}
	}
	return syntax.Problem{Diagnostic: source.Diagnostic{Kind: syntax.ExpectedExpression, Span: edits[0].Span}, Token: r.TokenAt(edits[0].Start)}
}

// attention gives each token its mean weight over the output's steps. That of a line's number is spread over the line.
func (r *round) attention(output sequence.Output) []float32 {
	weights := make([]float32, len(r.Tokens))
	for line, first := range r.Firsts {
		digits, symbols := r.Listing.Positions(line)
		for _, step := range output.Attention {
			var onNumber float32
			for _, digit := range digits {
				onNumber += step[digit]
			}
			for k, symbol := range symbols {
				weights[first+k] += (step[symbol] + onNumber/float32(len(symbols))) / float32(len(output.Attention))
			}
		}
	}
	return weights
}

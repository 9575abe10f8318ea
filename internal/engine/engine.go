// Package engine takes one request in and gives one answer out, the same in every place that cmend runs.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cmend/internal/explain"
	"cmend/internal/feature"
	"cmend/internal/foreign"
	"cmend/internal/model"
	"cmend/internal/propose"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// MaxBytes is the size of the largest program that cmend reads.
const MaxBytes = 1 << 20

// The input that Fix refuses. Each reads as a sentence after a file's name and a colon.
var (
	ErrEmpty    = errors.New("there is no code here; give cmend a C program")
	ErrBinary   = errors.New("this is binary data, not text; give cmend the .c file")
	ErrTooLarge = errors.New("this is larger than 1 MB, the most that cmend reads")
	ErrTooDeep  = fmt.Errorf("this nests more than %d levels deep, or its macros grow to over a million tokens, the most that cmend reads", syntax.MaxNesting)
)

// Refused says whether err blames the input, as opposed to cmend or the machine.
func Refused(err error) bool {
	return errors.Is(err, ErrEmpty) || errors.Is(err, ErrBinary) || errors.Is(err, ErrTooLarge) || errors.Is(err, ErrTooDeep)
}

// Request is one program.
type Request struct {
	Code string `json:"code"`
	// Attention asks where the network looked for each fix.
	Attention bool `json:"attention"`
	// Dialect is the course's to set, so it never comes from the wire.
	Dialect source.Dialect `json:"-"`
	// UTF16 says that Code was decoded from a file in UTF-16.
	UTF16 bool `json:"-"`
}

// Compiler is a real compiler.
type Compiler = repair.Compiler

// Proposer ranks the edits near an error.
type Proposer = repair.Proposer

// Engine repairs programs. It is a plain value, safe for concurrent use.
type Engine struct {
	Proposer Proposer
	// Compiler makes this the full tier. Without one it is the quick tier.
	Compiler Compiler
	// Second, unless it is nil, proposes where the full tier is not sure of Proposer's repair.
	Second Proposer
	// Alone, unless it is nil, repairs in place of the proposers and the search.
	Alone Repairer
}

// Repairer is a whole method of repair. Its compiler may be nil.
type Repairer interface {
	Repair(ctx context.Context, program *syntax.Program, compiler Compiler) (repair.Result, error)
}

// LoadProposer reads the edit model from a safetensors file's bytes, float32 or int8.
func LoadProposer(weights []byte) (Proposer, error) {
	m, err := load(weights)
	if err != nil {
		return nil, err
	}
	return propose.Network{Model: m}, nil
}

// FrequencyProposer ranks edits by how often they were right in the model's training data, with no network.
func FrequencyProposer(weights []byte) (Proposer, error) {
	m, err := load(weights)
	if err != nil {
		return nil, err
	}
	return propose.Frequency{Edits: m.Schema().Edits}, nil
}

func load(weights []byte) (*model.Model, error) {
	m, err := model.Load(weights)
	if err != nil {
		return nil, err
	}
	return m, feature.Fits(m.Schema())
}

// Fix repairs one program, and says as much about it as the course allows.
func (e Engine) Fix(ctx context.Context, request Request) (Answer, error) {
	help := cmp.Or(request.Dialect.Help, source.HelpFix)
	if !slices.Contains(source.HelpSteps, help) {
		return Answer{}, fmt.Errorf("the course's help is %q, and must be one of %q", help, source.HelpSteps)
	}
	program, err := read(request)
	if err != nil {
		return Answer{}, err
	}
	// What is said of the whole file answers no exercise, so it is not withheld.
	r := newReport(request.Code)
	var answer Answer
	if language, sign, ok := foreign.Language(program); ok {
		answer = emptyAnswer(request.Code)
		answer.Status, answer.Help, answer.Errors = Stuck, help, []Finding{r.finding(explain.File(language, sign), nil)}
	} else {
		result, err := e.search(ctx, program)
		if err != nil {
			return Answer{}, err
		}
		e.attend(result.Steps, request.Attention)
		if answer = r.withhold(r.answer(result), help); result.Confirmed {
			answer.Checker = e.Compiler.Name()
		}
		if result.Skipped != "" {
			answer.Warnings = slices.Insert(answer.Warnings, 0, r.finding(explain.File(result.Skipped, source.Span{}), nil))
		}
	}
	if request.UTF16 {
		answer.Warnings = slices.Insert(answer.Warnings, 0, r.finding(explain.File("utf-16", source.Span{}), nil))
	}
	return answer, nil
}

func (e Engine) search(ctx context.Context, program *syntax.Program) (repair.Result, error) {
	if problem, ok := brokenHeader(program); ok {
		verdict, err := repair.Judge(ctx, program, e.Compiler)
		if len(verdict.Errors) > 0 {
			verdict.Errors = []syntax.Problem{problem}
		}
		return repair.Result{Repair: verdict}, err
	}
	if e.Alone != nil {
		return e.Alone.Repair(ctx, program, e.Compiler)
	}
	budget, second := repair.Quick, Proposer(nil)
	if e.Compiler != nil {
		if budget = repair.Full; e.Second != nil {
			second = noTurbo{e.Second}
		}
	}
	result, err := repair.Search(ctx, program, noTurbo{e.Proposer}, second, e.Compiler, budget)
	// A header that is only misspelt is no longer missing by now.
	if missing := missingHeaders(result.Errors); len(missing) > 0 {
		return e.withoutHeaders(ctx, program, missing)
	}
	return result, err
}

// Passes says whether the program passes the checker as it is.
func (e Engine) Passes(ctx context.Context, request Request) (bool, error) {
	program, err := read(request)
	if err != nil {
		return false, err
	}
	verdict, err := repair.Judge(ctx, program, e.Compiler)
	return err == nil && len(verdict.Errors) == 0, err
}

// read checks a request's program, or refuses it.
func read(request Request) (*syntax.Program, error) {
	switch code := request.Code; {
	case len(code) > MaxBytes:
		return nil, ErrTooLarge
	case strings.ContainsRune(code, 0):
		return nil, ErrBinary
	case strings.TrimSpace(strings.TrimPrefix(code, "\ufeff")) == "":
		return nil, ErrEmpty
	}
	program := syntax.Check(request.Code, request.Dialect)
	if program.PastLimit() {
		return nil, ErrTooDeep
	}
	return program, nil
}

// Apply returns code with the edits of the given findings made.
func Apply(code string, findings []Finding) string {
	return source.Apply(code, Edits(findings))
}

// Edits returns those of the findings, in bytes.
func Edits(findings []Finding) (edits []source.Edit) {
	for _, finding := range findings {
		for _, edit := range finding.Edits {
			edits = append(edits, source.Edit{Span: source.Span{Start: edit.Start.Byte, End: edit.End.Byte}, Text: edit.Text})
		}
	}
	return edits
}

// Placed gives edits of code their lines and columns.
func Placed(code string, edits []source.Edit) []Edit {
	return newReport(code).edits(edits)
}

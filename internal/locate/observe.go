package locate

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/align"
	"cmend/internal/ast"
	"cmend/internal/mutate"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/spectrum"
	"cmend/internal/syntax"
)

// maxStudied is how many failing tests have their output lined up with the expected one.
const maxStudied = 9

// Observation is one program, and how it did on each test.
type Observation struct {
	Code    string
	Dialect source.Dialect
	Tests   []run.Test
	Compare run.Compare
	// Executable are the lines that can run, in order.
	Executable []int
	// Results are what the ranking goes by, and Shown what the student sees. They differ only if Lucky:
	// every test passed with unset variables at 0, and Results are from runs with junk in them.
	Results, Shown []run.Result
	Lucky          bool

	parsed *ast.Tree
}

// observe builds o's program and fills in the rest. wary looks for a program that passes by luck.
func (l *lab) observe(ctx context.Context, o Observation, wary bool) (*Observation, error) {
	program, err := l.builder.Build(ctx, o.Code, run.BuildOptions{Dialect: o.Dialect, Coverage: true})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	if o.Shown, err = o.testAll(ctx, program, run.Options{Fuel: l.patience}); err != nil {
		return nil, err
	}
	if o.Executable, o.Results = program.Lines, o.Shown; wary && o.failed() == 0 {
		if o.Results, err = o.testAll(ctx, program, run.Options{Fuel: o.patience(), Garbage: true}); err != nil {
			return nil, err
		}
		o.Lucky = o.failed() > 0
	}
	return &o, nil
}

// testAll runs every test. Once a loop has proved endless, later tests that stay in that same loop are stopped sooner.
func (o *Observation) testAll(ctx context.Context, program *run.Program, options run.Options) (results []run.Result, err error) {
	endless, brief := 0, options
	brief.Fuel = cmp.Or(options.Fuel, run.DefaultFuel) / 20
	for _, test := range o.Tests {
		var result run.Result
		if endless > 0 {
			result, err = program.Test(ctx, test, o.Compare, brief)
		}
		if stuck := stuckAt(result); err == nil && (endless == 0 || stuck >= 0 && stuck != endless) {
			result, err = program.Test(ctx, test, o.Compare, options)
		}
		if err != nil {
			return nil, err
		}
		results, endless = append(results, result), max(endless, stuckAt(result))
	}
	return results, nil
}

// stuckAt is the line of the loop in which a run used up its fuel, or -1.
func stuckAt(result run.Result) int {
	if result.Crash == nil || result.Crash.Kind != run.EndlessLoop {
		return -1
	}
	return result.Crash.Line
}

// patience is the fuel for a program much like this one: far more than any of its runs that ended.
func (o *Observation) patience() int64 {
	fuel := int64(run.DefaultFuel / 20)
	for _, result := range o.Results {
		if result.Crash == nil {
			fuel = max(fuel, 10*result.Fuel)
		}
	}
	return min(fuel, run.DefaultFuel)
}

// of is the same request for another program.
func (o *Observation) of(code string) Observation {
	return Observation{Code: code, Dialect: o.Dialect, Tests: o.Tests, Compare: o.Compare}
}

func (o *Observation) tree() *ast.Tree {
	if o.parsed == nil {
		o.parsed = ast.Parse(syntax.Check(o.Code, o.Dialect))
	}
	return o.parsed
}

func (o *Observation) failed() (count int) {
	for _, result := range o.Results {
		if !result.Passed {
			count++
		}
	}
	return count
}

// unendedTest is the first test that fails only for want of a last line break in what it expects, or -1.
func (o *Observation) unendedTest() int {
	for i, result := range o.Shown {
		if want := o.Tests[i].Stdout; !result.Passed && result.Crash == nil && !strings.HasSuffix(want, "\n") && result.Stdout == want+"\n" {
			return i
		}
	}
	return -1
}

// strayedAt is the line where a run went outside an array and still passed, or 0.
func strayedAt(result run.Result) int {
	if len(result.Notes) > 0 && result.Notes[0].Kind == run.Tolerated {
		return result.Notes[0].Line
	}
	return 0
}

func (o *Observation) split(output string) align.Text {
	return align.Split(output, o.Compare == run.Trim)
}

// failures are the first failing tests.
func (o *Observation) failures() (failures []mutate.Failure) {
	for i, result := range o.Results {
		if !result.Passed && len(failures) < maxStudied {
			hunks := align.Hunks(o.split(clip(result.Stdout, o.Tests[i])), o.split(o.Tests[i].Stdout))
			failures = append(failures, mutate.Failure{Test: o.Tests[i], Outcome: result.Outcome, Hunks: hunks})
		}
	}
	return failures
}

// outputLimit is the bytes past which an output is plainly not a test's.
func outputLimit(test run.Test) int { return 4*len(test.Stdout) + 512 }

func clip(output string, test run.Test) string { return output[:min(len(output), outputLimit(test))] }

func ran(outcome run.Outcome, line int) bool {
	return line < len(outcome.Counts) && outcome.Counts[line] > 0
}

// reaches says whether a test ran any line of some stretches. One that has no executable line counts as run.
func (o *Observation) reaches(test int, stretches [][2]int) bool {
	return slices.ContainsFunc(stretches, func(stretch [2]int) bool {
		from, _ := slices.BinarySearch(o.Executable, stretch[0])
		to, _ := slices.BinarySearch(o.Executable, stretch[1]+1)
		return from == to || slices.ContainsFunc(o.Executable[from:to], func(line int) bool { return ran(o.Results[test].Outcome, line) })
	})
}

// Matrix is the coverage of the executable lines.
func (o *Observation) Matrix() *spectrum.Matrix {
	matrix, lines := &spectrum.Matrix{}, source.NewLines(o.Code)
	for _, line := range o.Executable {
		span := lines.Line(line)
		matrix.Lines = append(matrix.Lines, spectrum.Line{Name: strconv.Itoa(line), Text: strings.TrimSpace(o.Code[span.Start:span.End])})
	}
	for i, result := range o.Results {
		row := spectrum.Test{Name: o.Tests[i].Name, Pass: result.Passed}
		for column, line := range o.Executable {
			if ran(result.Outcome, line) {
				row.Covered = append(row.Covered, column)
			}
		}
		matrix.Tests = append(matrix.Tests, row)
	}
	return matrix
}

// crash is the one that stopped the most tests, at a known line, by the program's own fault. It may be nil.
func (o *Observation) crash() (worst *run.Crash) {
	counts := map[int]int{}
	for _, result := range o.Results {
		if crash := result.Crash; crash != nil && crash.Line > 0 && crash.Kind != run.Unsupported {
			if counts[crash.Line]++; worst == nil || counts[crash.Line] > counts[worst.Line] {
				worst = crash
			}
		}
	}
	return worst
}

package clang

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
)

// maxBatch bounds a run's programs, so that a Runner's limits mean much the same for any call.
const maxBatch = 32

// sentinel is a run's last input, and does not exist. Its error proves that clang was still reporting when it
// had read every program. A file with an #error would prove the same, for 3 ms more.
const sentinel = "/sentinel.c"

var unplaced = regexp.MustCompile(`(?m)^(fatal )?error: `)

// LinkTest says whether every name that a program uses is defined in it or in the library. It is a short cut:
// false only makes the checker link the program.
type LinkTest func(program string, dialect source.Dialect) bool

// Checker judges programs with clang. It is an engine.Compiler, safe for concurrent use.
type Checker struct {
	runner Runner
	links  LinkTest
	// precompiled holds precompiled headers, by their flags and #include lines.
	precompiled *lru.Cache[string, []byte]
}

// New returns a checker. With a nil LinkTest, it links every program that compiles.
func New(runner Runner, links LinkTest) *Checker {
	precompiled, _ := lru.New[string, []byte](maxPrecompiled) // fails only for a size below one
	return &Checker{runner, links, precompiled}
}

// Name is "clang".
func (*Checker) Name() string {
	return "clang"
}

// Check returns the errors of each program, in the order of its text; none if it compiles and links.
func (c *Checker) Check(ctx context.Context, programs []string, dialect source.Dialect) ([][]source.Diagnostic, error) {
	if !slices.Contains(source.Standards, dialect.Std()) {
		return nil, fmt.Errorf("%q is not a standard of C; use one of %s", dialect.Standard, strings.Join(source.Standards, ", "))
	}
	verdicts := make([][]source.Diagnostic, 0, len(programs))
	for len(verdicts) < len(programs) {
		judged, err := c.checkBatch(ctx, programs[len(verdicts):], dialect)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, judged...)
	}
	for i, program := range programs {
		if len(verdicts[i]) > 0 || c.links != nil && c.links(program, dialect) {
			continue
		}
		var err error
		if verdicts[i], err = c.link(ctx, program, dialect); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// nextBatch returns the first programs, as many as can share a run, and the flags that they need.
func nextBatch(programs []string, dialect source.Dialect) (batch, flags []string) {
	flags = builtinFlags(programs[0], dialect)
	n := 1
	// What a pragma sets for diagnostics would last into the files after it.
	for n < min(len(programs), maxBatch) && !strings.Contains(programs[n-1], "ragma") &&
		slices.Equal(builtinFlags(programs[n], dialect), flags) {
		n++
	}
	return programs[:n], flags
}

// checkBatch checks the syntax and types of the first programs, at least one, in one run. It returns fewer
// verdicts than nextBatch has programs after a fatal error, which silences the files that follow.
func (c *Checker) checkBatch(ctx context.Context, programs []string, dialect source.Dialect) ([][]source.Diagnostic, error) {
	programs, flags := nextBatch(programs, dialect)
	job := LinuxJob(dialect, append([]string{"-fsyntax-only"}, flags...)...)
	texts, err := c.precompile(ctx, &job, linux, programs, dialect, flags)
	if err != nil {
		return nil, err
	}
	files := make([]messages.File, len(texts))
	for i, text := range texts {
		files[i] = messages.File{Path: job.addProgram(text), Text: text}
	}
	job.Args = append(job.Args, sentinel)
	result, err := c.runner.Run(ctx, job)
	if err != nil {
		return nil, err
	}

	output, judged := string(result.Stderr), 0
	if strings.Contains("\n"+output, "\nerror: error reading '"+sentinel+"'") {
		judged = len(programs)
	}
	found := make([][]messages.Message, len(programs))
	for _, m := range messages.Read(output, files) {
		found[m.Program] = append(found[m.Program], m)
		if m.Fatal {
			judged = m.Program + 1
		}
	}
	// Any other error without a place is about the run, such as a precompiled header that cannot be read.
	if judged == 0 || len(unplaced.FindAllString(output, 2)) > 1 {
		return nil, failure("clang", result)
	}
	verdicts := make([][]source.Diagnostic, judged)
	for i := range verdicts {
		verdicts[i] = AsGCC(found[i], programs[i])
	}
	return verdicts, nil
}

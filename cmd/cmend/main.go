// Command cmend finds and fixes mistakes in a beginner's C program.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/alecthomas/kong"
	kongcompletion "github.com/jotaen/kong-completion"
)

// version is set by the Makefile.
var version = "dev"

// commandLine lists the commands. Each has a Run method that returns an error, and may take a context.Context.
type commandLine struct {
	Fix        fixCommand                `cmd:"" help:"Explain the mistakes in C programs, and show how to fix them."`
	Run        runCommand                `cmd:"" help:"Run a C program in the sandbox, or try it on tests."`
	Locate     locateCommand             `cmd:"" help:"Find the line that makes a program fail its tests."`
	Explain    explainCommand            `cmd:"" help:"Explain a kind of mistake, with an example."`
	Report     classReportCommand        `cmd:"" help:"Report what a class gets wrong, from a folder or zip of submissions."`
	Serve      serveCommand              `cmd:"" help:"Serve the web page and the API."`
	Worker     workerCommand             `cmd:"" help:"Do the jobs of servers that were started with --nats."`
	Train      trainCommand              `cmd:"" help:"Train a model on C programs."`
	Backup     backupCommand             `cmd:"" help:"Copy a server's database to a file, while it runs or not."`
	Completion kongcompletion.Completion `cmd:"" help:"Set up tab completion in bash, zsh or fish."`
	GPUCheck   gpuCheckCommand           `cmd:"" name:"gpu-check" help:"Compare an NVIDIA GPU's results and speed with the CPU's."`
	TuneChild  tuneChildCommand          `cmd:"" hidden:"" help:"Do one fine-tuning job for cmend serve or cmend worker."`
	ClangChild clangChildCommand         `cmd:"" hidden:"" help:"Hold clang for cmend serve or cmend worker."`

	Version kong.VersionFlag `help:"Print cmend's version."`
}

// exitCode is how the process ends; a higher one is worse. As an error from Run, it means that
// everything has been said already.
type exitCode int

const (
	exitPasses  exitCode = 0 // the program passes the checker
	exitFails   exitCode = 1 // it does not
	exitTrouble exitCode = 2 // cmend could not do its job
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	err := execute(os.Args[1:])
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		complain(err)
		os.Exit(int(exitTrouble))
	}
}

func execute(args []string) error {
	parser := kong.Must(&commandLine{},
		kong.Name("cmend"),
		kong.Description("cmend finds and fixes mistakes in a beginner's C program. Start with: cmend fix hello.c"),
		kong.Vars{"version": "cmend " + version},
		kong.BindTo(context.Background(), (*context.Context)(nil)),
		kong.KindMapper(reflect.String, kong.MapperFunc(verbatim)),
	)
	completeAndExit(parser)
	command, err := parser.Parse(args)
	if usage, ok := errors.AsType[*kong.ParseError](err); ok && usage.Context.Selected() != nil {
		return fmt.Errorf("%w (see `cmend %s --help`)", err, usage.Context.Selected().Name)
	}
	if err != nil {
		return fmt.Errorf("%w (try `cmend fix hello.c`, or see `cmend --help`)", err)
	}
	return command.Run()
}

// verbatim stands in for kong's own mapper, which would garble a file name that is not UTF-8.
func verbatim(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

// complain says on standard error why cmend could not do something.
func complain(err error) {
	fmt.Fprintln(os.Stderr, "cmend:", visible(err.Error()))
}

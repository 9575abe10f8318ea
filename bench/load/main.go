// Command load puts the real server under load and faults, on loopback, and prints a Markdown table.
// It runs on Linux, and needs taskset, python3, clang, nats-server, and the folder with data/ and score/.
//
//	load [-short] CMEND FOLDER [SCENARIO...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A row is one line of the table.
type row struct {
	measure, target, result string
	met                     bool
}

type scenario struct {
	name string
	run  func(*bench) (row, error)
}

var scenarios = []scenario{
	{"throughput", throughput},
	{"sockets", sockets},
	{"burst", burst},
	{"overload", overload},
	{"kill-child", killChild},
	{"kill-worker", killWorker},
	{"kill-nats", killNATS},
	{"kill-server", killServer},
	{"scale", scale},
}

// longest bounds one scenario, whatever goes wrong in it.
const longest = 20 * time.Minute

// bench is what one scenario works with.
type bench struct {
	ctx           context.Context
	cmend, folder string
	short         bool
	deck          *deck
	scratch       string   // for logs and data
	stops         []func() // of all that it started
}

func main() {
	short := flag.Bool("short", false, "make each scenario a tenth as long, as a trial")
	flag.Parse()
	if err := run(flag.Args(), *short); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(2)
	}
}

func run(args []string, short bool) error {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	if len(args) < 2 || slices.ContainsFunc(args[2:], func(name string) bool { return !slices.Contains(names, name) }) {
		return fmt.Errorf("usage: load [-short] CMEND FOLDER [SCENARIO...], where a scenario is one of %s", strings.Join(names, ", "))
	}
	if len(args) > 2 {
		names = args[2:]
	}
	programs, err := readPrograms(args[1])
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Println("| Measure | Target | Result | Met |\n| --- | --- | --- | --- |")
	var failures error
	for _, s := range scenarios {
		if slices.Contains(names, s.name) && ctx.Err() == nil {
			b := &bench{cmend: args[0], folder: args[1], short: short, deck: &deck{programs: programs}}
			if err := b.play(ctx, s); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", s.name, err))
			}
		}
	}
	return failures
}

// play prints the scenario's row, and keeps the logs unless it met its target.
func (b *bench) play(ctx context.Context, s scenario) (err error) {
	if b.scratch, err = os.MkdirTemp("", "cmend-load-"+s.name); err != nil {
		return err
	}
	var cancel func()
	b.ctx, cancel = context.WithTimeout(ctx, longest)
	defer cancel()
	start, spent := time.Now(), ownCPU()
	r, err := s.run(b)
	for _, stop := range slices.Backward(b.stops) {
		stop()
	}
	if err = errors.Join(err, b.ctx.Err()); err != nil {
		return fmt.Errorf("%w (the logs are in %s)", err, b.scratch)
	}
	fmt.Printf("| %s | %s | %s | %s |\n", r.measure, r.target, r.result, map[bool]string{true: "yes", false: "no"}[r.met])
	took := time.Since(start).Seconds()
	fmt.Fprintf(os.Stderr, "%s took %.0f s, with %.0f%% of one core for the generator\n", s.name, took, 100*(ownCPU()-spent)/took)
	if !r.met {
		fmt.Fprintln(os.Stderr, "its logs are in", b.scratch)
		return nil
	}
	return os.RemoveAll(b.scratch)
}

// sized gives a count or a time, or for a trial a tenth of it.
func sized[T int | time.Duration](b *bench, full T) T {
	if b.short {
		return max(full/10, 1)
	}
	return full
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// until tries a condition again and again. The error says what was being waited for.
func (b *bench) until(what string, limit time.Duration, holds func() bool) error {
	for deadline := time.Now().Add(limit); !holds(); {
		if !sleep(b.ctx, 100*time.Millisecond) || time.Now().After(deadline) {
			return fmt.Errorf("gave up waiting until %s", what)
		}
	}
	return nil
}

// ownCPU is in seconds.
func ownCPU() float64 { return stat(os.Getpid()).CPUTime() }

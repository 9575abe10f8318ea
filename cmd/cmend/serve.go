package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/fatih/color"

	"cmend/backend"
	"cmend/internal/assets"
	"cmend/internal/cc"
	"cmend/internal/engine"
	"cmend/internal/model/sequence"
	"cmend/internal/run"
	"cmend/internal/sandbox"
)

type serveCommand struct {
	Addr        string   `placeholder:"HOST:PORT" help:"Where to listen; 127.0.0.1:8080 by default. Port 0 takes any free one."`
	Classroom   bool     `help:"Serve the whole local network, on port 8080 unless --addr says otherwise, and print the address and a QR code for the room."`
	AllowOrigin []string `placeholder:"ORIGIN" help:"Let pages of this site, such as https://cs.example.edu, use the API. May be repeated."`

	Flags  engineFlags `embed:""`
	Device deviceFlags `embed:""`
}

func (c *serveCommand) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	ctx, stopListening := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stopListening()
	context.AfterFunc(ctx, stopListening) // so that a second Ctrl-C does not wait for the drain

	if !config.ForbidCode && !c.Flags.Quick {
		if err := c.addCompilers(ctx, &config); err != nil {
			return err
		}
	}
	server, err := backend.New(config)
	if err != nil {
		return err
	}
	address := cmp.Or(c.Addr, "127.0.0.1:8080")
	if c.Classroom {
		address = cmp.Or(c.Addr, ":8080")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr HOST:PORT", err)
	}
	if !c.Classroom {
		fmt.Printf("cmend is serving its page at http://%s\n", listener.Addr())
	} else if err := announce(color.Output, address, listener.Addr().(*net.TCPAddr).AddrPort(), adapters); err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}

// addCompilers gives config the sandbox, which is also its compiler unless --cc names another.
func (c *serveCommand) addCompilers(ctx context.Context, config *backend.Config) error {
	if c.Flags.CC != "" {
		// An installed compiler starts at once, so a wrong name can stop the server before anyone relies on it.
		installed, err := cc.New(c.Flags.CC)
		if err != nil {
			return err
		}
		config.StartCompiler = func(context.Context) (engine.Compiler, error) { return installed, nil }
	}
	// It is never closed, as work that the drain gave up on may be running until the process ends.
	start := sync.OnceValues(func() (*sandbox.Checker, error) { return startSandbox(ctx) })
	if config.StartCompiler == nil {
		config.StartCompiler = func(context.Context) (engine.Compiler, error) { return start() }
	}
	config.StartSandbox = func() (*run.Builder, error) {
		box, err := start()
		if err != nil {
			return nil, err
		}
		return box.Builder, nil
	}
	return nil
}

func (c *serveCommand) config() (backend.Config, error) {
	page, err := assets.Page()
	if err != nil {
		return backend.Config{}, err
	}
	chosen, err := c.Device.open(os.Stderr)
	if err != nil {
		return backend.Config{}, err
	}
	quick, err := c.Flags.engineOn(func(m *sequence.Model) sequence.Decoder { return m.Serve(chosen.Device, chosen.Failed) })
	if err != nil {
		return backend.Config{}, err
	}
	course, err := c.Flags.servedCourse()
	if err != nil {
		return backend.Config{}, err
	}
	tests, err := course.ReadTests()
	return backend.Config{
		Page:         page,
		Proposer:     quick.Proposer,
		Second:       quick.Second,
		Alone:        quick.Alone,
		Dialect:      course.Dialect,
		Tests:        tests,
		Compare:      course.Compare,
		ForbidCode:   course.ForbidsSending,
		AllowOrigins: c.AllowOrigin,
		Log:          slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}, err
}

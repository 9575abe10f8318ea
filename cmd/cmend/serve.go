package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"github.com/fatih/color"

	"cmend/backend"
	"cmend/backend/admin"
	"cmend/backend/cluster"
	"cmend/backend/trainer"
	"cmend/backend/work"
	"cmend/internal/assets"
	"cmend/internal/model/weights"
)

type serveCommand struct {
	Addr        string   `placeholder:"HOST:PORT" help:"Where to listen; 127.0.0.1:8080 by default. Port 0 takes any free one."`
	Classroom   bool     `help:"Serve the whole local network, on port 8080 unless --addr says otherwise, and print the address and a QR code for the room."`
	AllowOrigin []string `placeholder:"ORIGIN" help:"Let pages of this site, such as https://cs.example.edu, use the API. May be repeated."`
	BehindProxy bool     `help:"Take a client's address from X-Forwarded-For. Only for a server that nobody but its proxy can reach."`

	Work  workFlags `embed:""`
	Store dataFlags `embed:""`
	NATS  natsFlags `embed:""`
}

func (c *serveCommand) Run(ctx context.Context) error {
	ctx, stopListening := untilSignal(ctx)
	defer stopListening()
	config, err := c.config()
	if err != nil {
		return err
	}
	var others *cluster.Cluster
	if c.NATS.NATS != "" {
		if others, err = c.NATS.connect(ctx, config.Log); err != nil {
			return err
		}
		defer others.Close()
	}
	if config.Workers, err = c.workers(config, others); err != nil {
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
	var instructor *admin.Admin
	if c.Store.Data != "" {
		if instructor, err = c.openData(others, config.Log); err != nil {
			return err
		}
		config.Class = instructor
	}
	server, err := backend.New(config)
	if err != nil {
		return err
	}
	if err := c.announce(address, listener.Addr().(*net.TCPAddr), instructor); err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}

func (c *serveCommand) config() (backend.Config, error) {
	page, err := assets.Page()
	if err != nil {
		return backend.Config{}, err
	}
	course, err := c.Work.Flags.servedCourse()
	if err != nil {
		return backend.Config{}, err
	}
	tests, err := course.ReadTests()
	return backend.Config{
		Page:         page,
		Dialect:      course.Dialect,
		Tests:        tests,
		Compare:      course.Compare,
		ForbidCode:   course.ForbidsSending,
		AllowOrigins: c.AllowOrigin,
		BehindProxy:  c.BehindProxy,
		Log:          serviceLog(),
	}, err
}

// workers are those of a cluster, or else this machine's own.
func (c *serveCommand) workers(config backend.Config, others *cluster.Cluster) (backend.Workers, error) {
	flags := c.Work
	quick := flags.Flags.Quick || config.ForbidCode
	flags.Flags.Quick = quick || others != nil
	options, _, err := flags.options(config.Log)
	if err != nil {
		return nil, err
	}
	if others != nil && !quick {
		return work.NewRemote(others, options.Engine, config.Log), nil
	}
	return work.NewLocal(options), nil
}

func (c *serveCommand) openData(others *cluster.Cluster, log *slog.Logger) (*admin.Admin, error) {
	base, err := editWeights(c.Work.Flags.Model)
	if err != nil {
		return nil, err
	}
	if others != nil {
		return c.Store.open(base, trainer.Remote{Cluster: others}, log)
	}
	return c.Store.open(base, localTrainer(filepath.Join(c.Store.Data, "checkpoints"), c.Work.Device), log)
}

// editWeights returns those of the edit model that --model names, or nil if it names another kind.
func editWeights(name string) ([]byte, error) {
	folder := models{folder: name}
	switch {
	case name == "edit" || name == "edit-alone":
		return weights.Edit, nil
	case filepath.Ext(name) == ".safetensors":
		return os.ReadFile(name)
	case name == "frequency" || name == "deepfix" || folder.has(typosFile) || folder.has(namesFile):
		return nil, nil
	}
	return open(folder, editFile, func(file []byte) ([]byte, error) { return file, nil })
}

func (c *serveCommand) announce(asked string, bound *net.TCPAddr, instructor *admin.Admin) error {
	if !c.Classroom {
		fmt.Printf("cmend is serving its page at http://%s\n", bound)
	} else if err := announce(color.Output, asked, bound.AddrPort(), adapters); err != nil {
		return err
	}
	if instructor != nil {
		own := *bound
		if own.IP.IsUnspecified() {
			own.IP = net.IPv4(127, 0, 0, 1)
		}
		fmt.Printf("The admin page is at http://%s/admin, and its token is in %s\n", &own, visible(instructor.TokenPath()))
	}
	return nil
}

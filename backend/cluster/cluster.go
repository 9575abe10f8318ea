// Package cluster hands work to other machines through NATS JetStream. Jobs and answers are opaque bytes.
// There is no scheduler: a job waits in a work queue until a worker with room pulls it.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Every subject and stream has the version of its format in its name, so two versions never read each other's.
const (
	subjects = "cmend.v1."
	streams  = "CMEND_V1_"
)

// Options says where NATS is, and how to sign in. Only URL is required.
type Options struct {
	URL                   string // one, or several with commas between them; it may hold a password or a token
	User, Password, Token string
	Credentials           string // a .creds file
	CA, Cert, Key         string // PEM files: whom to trust, and the client's certificate and its key
	Log                   *slog.Logger

	beat time.Duration // tests shorten it
}

// Cluster is a connection to NATS that mends itself. It is safe for concurrent use.
type Cluster struct {
	conn *nats.Conn
	js   jetstream.JetStream
	log  *slog.Logger
	beat time.Duration // how often a worker says that it is alive; the other times are multiples of it

	mu     sync.Mutex
	link   context.Context // ends when the connection drops, and is replaced when it is back
	drop   context.CancelFunc
	lostAt time.Time
}

// Connect fails if NATS cannot be reached now. Once it has been, Cluster reconnects for as long as it takes.
func Connect(ctx context.Context, o Options) (*Cluster, error) {
	if (o.Cert == "") != (o.Key == "") {
		return nil, errors.New("a client certificate for NATS needs its key, and a key its certificate")
	}
	c := &Cluster{log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), beat: cmp.Or(o.beat, 500*time.Millisecond)}
	c.link, c.drop = context.WithCancel(context.Background())
	var err error
	c.conn, err = nats.Connect(o.URL, append(o.access(),
		nats.Name("cmend"),
		nats.Timeout(10*time.Second),
		nats.PingInterval(5*time.Second),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(c.beat/2),
		nats.ReconnectJitter(c.beat/5, c.beat/5),
		// A restarted NATS numbers its jobs from 1 again, so an acknowledgement held over would remove another job.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(c.lost),
		nats.ReconnectHandler(c.regained),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { c.log.Warn("NATS complains", "error", err) }),
	)...)
	if _, malformed := errors.AsType[*url.Error](err); malformed { // it quotes the URL, password and all
		return nil, errors.New("the address of NATS is not a URL such as nats://host:4222")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w", err)
	}
	if c.js, err = jetstream.New(c.conn); err == nil {
		_, err = c.js.AccountInfo(ctx)
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("cannot use JetStream, which nats-server has with --jetstream: %w", err)
	}
	c.log.Info("connected to NATS", "address", c.conn.ConnectedAddr(), "version", c.conn.ConnectedServerVersion())
	return c, nil
}

func (o Options) access() []nats.Option {
	var options []nats.Option
	if o.User != "" {
		options = append(options, nats.UserInfo(o.User, o.Password))
	}
	if o.Token != "" {
		options = append(options, nats.Token(o.Token))
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if o.CA != "" {
		options = append(options, nats.RootCAs(o.CA))
	}
	if o.Cert != "" {
		options = append(options, nats.ClientCert(o.Cert, o.Key))
	}
	return options
}

// Close sends what is still buffered and hangs up. Calls in progress fail with ErrUnavailable.
func (c *Cluster) Close() {
	c.conn.Close()
	c.lost(nil, nil)
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}$`)

// checkName keeps wildcards and separators out of subjects and the names of streams.
func checkName(name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("%.100q cannot be a name in NATS: use up to 100 letters, digits, - and _", name)
	}
	return nil
}

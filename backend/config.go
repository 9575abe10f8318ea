package backend

import (
	"context"
	"io/fs"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"cmend/backend/class"
	"cmend/backend/work"
	"cmend/internal/run"
	"cmend/internal/source"
)

// Config is what a server is made of.
type Config struct {
	// Page holds the files of dist/.
	Page    fs.FS
	Workers Workers
	// Class is nil if nothing is stored.
	Class   Class
	Dialect source.Dialect
	// Tests and Compare are for the page, and for a locate that brings none of its own.
	Tests   []run.Test
	Compare run.Compare
	// ForbidCode makes the page send no code, and the API refuse any.
	ForbidCode bool
	// AllowOrigins are the other sites whose pages may use the API, such as "https://cs.example.edu".
	AllowOrigins []string
	// BehindProxy takes a client's address from X-Forwarded-For.
	BehindProxy bool
	Log         *slog.Logger
}

// Workers do the jobs. They are a *work.Local or a *work.Remote.
type Workers interface {
	Run(context.Context)
	State() (checker, compiler string)
	Slots(work.Lane) int
	Do(context.Context, work.Job) work.Result
	Collectors() []prometheus.Collector
}

// Class is the instructor's side of the server.
type Class interface {
	// Handler serves all of /api/v1/admin/, and checks the token and the origin itself.
	http.Handler
	// Run does the background work until ctx ends, which is after the last Observe.
	Run(context.Context) error
	// Observe must not block.
	Observe(class.Seen)
	KeepsCode() bool
	// Promoted is nil while the server's own model serves.
	Promoted() *class.Model
}

func (c Config) keepsCode() bool { return c.Class != nil && c.Class.KeepsCode() }

func (c Config) promoted() *class.Model {
	if c.Class == nil {
		return nil
	}
	return c.Class.Promoted()
}

// Package origins decides which sites' pages may use the API.
package origins

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"

	"cmend/backend/api"
)

var errOrigin = &api.Error{
	Status:  http.StatusForbidden,
	Message: "This site may not use the server; give its address to cmend serve as --allow-origin, or to the edge in ALLOW_ORIGINS.",
}

// Allowed is the server's own site, and the others that it names.
type Allowed struct {
	others *cors.Cors // nil if there are none: to package cors, an empty list means all
}

// New takes origins such as "https://cs.example.edu", each of which may hold one *.
func New(allowed []string) (Allowed, error) {
	if len(allowed) == 0 {
		return Allowed{}, nil
	}
	options := cors.Options{ExposedHeaders: []string{"Retry-After"}, MaxAge: 600}
	for _, origin := range allowed {
		origin = strings.TrimSuffix(origin, "/")
		address, err := url.Parse(origin)
		if origin != "*" && (err != nil || address.Host == "" || !strings.EqualFold(origin, address.Scheme+"://"+address.Host)) {
			return Allowed{}, fmt.Errorf("%q is not an origin; write it like https://cs.example.edu, with no path", origin)
		}
		options.AllowedOrigins = append(options.AllowedOrigins, origin)
	}
	return Allowed{cors.New(options)}, nil
}

// Guard refuses other sites outright. CORS alone would hide the reply from them but still do the work.
func (o Allowed) Guard(next http.Handler) http.Handler {
	if o.others != nil {
		next = o.others.Handler(next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if o.allow(r) {
			next.ServeHTTP(w, r)
		} else {
			errOrigin.ServeHTTP(w, r)
		}
	})
}

// Explain is Guard with a refusal that the refused page may read, so that it can say why its websocket failed.
func (o Allowed) Explain(next http.Handler) http.Handler {
	guarded := o.Guard(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !o.allow(r) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
		}
		guarded.ServeHTTP(w, r)
	})
}

func (o Allowed) allow(r *http.Request) bool {
	return Same(r) || o.others != nil && o.others.OriginAllowed(r)
}

// Same is true of our own page, and of any client that is not a browser.
func Same(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	address, err := url.Parse(origin)
	return err == nil && strings.EqualFold(address.Host, r.Host)
}

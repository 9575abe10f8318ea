package backend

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
	Message: "This site may not use the server; start cmend serve with --allow-origin and the site's address.",
}

// origins decides which sites' pages may use the API.
type origins struct {
	others *cors.Cors // nil if there are none: to package cors, an empty list means all
}

func newOrigins(allowed []string) (origins, error) {
	if len(allowed) == 0 {
		return origins{}, nil
	}
	options := cors.Options{ExposedHeaders: []string{"Retry-After"}, MaxAge: 600}
	for _, origin := range allowed {
		origin = strings.TrimSuffix(origin, "/")
		address, err := url.Parse(origin)
		if origin != "*" && (err != nil || address.Host == "" || !strings.EqualFold(origin, address.Scheme+"://"+address.Host)) {
			return origins{}, fmt.Errorf("%q is not an origin; write it like https://cs.example.edu, with no path", origin)
		}
		options.AllowedOrigins = append(options.AllowedOrigins, origin)
	}
	return origins{cors.New(options)}, nil
}

// guard refuses other sites outright. CORS alone would hide the reply from them but still do the work.
func (o origins) guard(next http.Handler) http.Handler {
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

// explain is guard with a refusal that the refused page may read, so that it can say why its websocket failed.
func (o origins) explain(next http.Handler) http.Handler {
	guarded := o.guard(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !o.allow(r) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
		}
		guarded.ServeHTTP(w, r)
	})
}

func (o origins) allow(r *http.Request) bool {
	return sameOrigin(r) || o.others != nil && o.others.OriginAllowed(r)
}

// sameOrigin is true of our own page, and of any client that is not a browser.
func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	address, err := url.Parse(origin)
	return err == nil && strings.EqualFold(address.Host, r.Host)
}

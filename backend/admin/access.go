package admin

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"cmend/backend/internal/origins"
)

// minToken is the fewest characters of a token that someone wrote into the file.
const minToken = 16

var (
	errToken  = refusal(http.StatusUnauthorized, "This needs the admin token, which is in the file admin-token of the server's --data folder.")
	errOrigin = refusal(http.StatusForbidden, "Only the server's own admin page may use the admin routes.")
)

// loadToken makes the file if there is none.
func loadToken(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		token := rand.Text()
		return token, atomicwriter.WriteFile(path, []byte(token+"\n"), 0o600)
	}
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(string(text))
	if len(token) < minToken {
		return "", fmt.Errorf("the token in %s has fewer than %d characters; delete the file, and cmend makes a new one", path, minToken)
	}
	return token, nil
}

// isToken compares digests, so that the time it takes does not even tell the length.
func (a *Admin) isToken(given string) bool {
	ours, theirs := sha256.Sum256([]byte(a.token)), sha256.Sum256([]byte(strings.TrimSpace(given)))
	return subtle.ConstantTimeCompare(ours[:], theirs[:]) == 1
}

func (a *Admin) needToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || !a.isToken(token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			errToken.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// needOwnOrigin refuses the pages of every other site, even those that may use the rest of the API.
// A request with no Origin is from a program, or is a GET whose reply the browser gives to no other site.
func needOwnOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if !origins.Same(r) {
			errOrigin.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

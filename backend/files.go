package backend

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"cmend/backend/api"
	"cmend/internal/run"
	"cmend/internal/source"
)

// contentTypes is spelt out because package mime trusts the host's tables, which on Windows can call
// a script text/plain. Browsers then refuse it.
var contentTypes = map[string]string{
	".html":        "text/html; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".json":        "application/json",
	".webmanifest": "application/manifest+json",
	".css":         "text/css; charset=utf-8",
	".svg":         "image/svg+xml",
	".wasm":        "application/wasm",
	".safetensors": "application/octet-stream",
}

// settings is settings.json, which web/settings.ts reads.
type settings struct {
	Version int            `json:"version"`
	Dialect source.Dialect `json:"dialect"`
	Tests   []run.Test     `json:"tests,omitempty"`
	Compare run.Compare    `json:"compare,omitempty"`
	// Backend is the websocket's address, relative to the file. Without it no code leaves the browser.
	Backend string `json:"backend,omitempty"`
	// SendCode is false or absent. False also overrules an element's backend attribute.
	SendCode *bool `json:"send_code,omitempty"`
}

type file struct {
	content []byte
	etag    string
}

func newFile(content []byte) file {
	// Weak, because it also stands for the compressed forms.
	return file{content, fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content))}
}

// files are the page's, by name.
type files map[string]file

func newFiles(config Config) (http.Handler, error) {
	all := files{}
	err := fs.WalkDir(config.Page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(config.Page, name)
		all[name] = newFile(content)
		return err
	})
	if err != nil {
		return nil, err
	}
	course := settings{Version: 1, Dialect: config.Dialect, Tests: config.Tests, Compare: config.Compare}
	if config.ForbidCode {
		course.SendCode = new(false)
	} else if config.StartCompiler != nil {
		course.Backend = "api/v1/ws"
	}
	content, err := json.Marshal(course)
	if err != nil {
		return nil, err
	}
	all["settings.json"] = newFile(content)
	return gzhttp.GzipHandler(all), nil
}

func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	file, ok := f[name]
	if !ok {
		(&api.Error{Status: http.StatusNotFound, Message: "There is nothing at this address."}).ServeHTTP(w, r)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		(&api.Error{Status: http.StatusMethodNotAllowed, Message: "Ask for the page's files with GET."}).ServeHTTP(w, r)
		return
	}
	if contentType, ok := contentTypes[path.Ext(name)]; ok {
		w.Header().Set("Content-Type", contentType)
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// The names hold no hash, so a browser must ask each time whether its copy is current.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", file.etag)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(file.content))
}

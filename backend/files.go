package backend

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"cmend/backend/api"
	"cmend/backend/class"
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

const adminPage = "admin.html"

var errNoAdmin = &api.Error{Status: http.StatusNotFound, Message: "This server stores nothing, so it has no admin page; start cmend serve with --data DIR."}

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
	// Model takes the place of the page's own weights.
	Model *modelFile `json:"model,omitempty"`
}

type modelFile struct {
	Name      string `json:"name"`
	Integrity string `json:"integrity"`
}

type file struct {
	content []byte
	etag    string
	// gzipped is made once, as a class that opens the page together would otherwise take the CPU from every fix.
	gzipped func() []byte
}

func newFile(content []byte) file {
	// Weak, because it also stands for the compressed form.
	return file{content, fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content)), sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(content) // a Buffer takes all
		_ = writer.Close()
		if packed.Len() >= len(content)*9/10 {
			return nil
		}
		return packed.Bytes()
	})}
}

// files are the page's.
type files struct {
	config Config
	fixed  map[string]file

	mutex   sync.Mutex
	modelID string
	current map[string]file // those that depend on the model
}

func newFiles(config Config) (*files, error) {
	f := &files{config: config, fixed: map[string]file{}, current: modelFiles(config, nil)}
	return f, fs.WalkDir(config.Page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(config.Page, name)
		f.fixed[name] = newFile(content)
		return err
	})
}

func modelFiles(config Config, model *class.Model) map[string]file {
	all := map[string]file{}
	course := settings{Version: 1, Dialect: config.Dialect, Tests: config.Tests, Compare: config.Compare}
	if config.ForbidCode {
		course.SendCode = new(false)
	} else if _, compiler := config.Workers.State(); compiler != "off" {
		course.Backend = "api/v1/ws"
	}
	if model != nil {
		sum := sha256.Sum256(model.Browser)
		course.Model = &modelFile{"models/" + model.ID + ".safetensors", "sha256-" + base64.StdEncoding.EncodeToString(sum[:])}
		all[course.Model.Name] = newFile(model.Browser)
	}
	content, _ := json.Marshal(course) // it is all strings and flags
	all["settings.json"] = newFile(content)
	return all
}

func (f *files) find(name string) (file, bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	model, id := f.config.promoted(), ""
	if model != nil {
		id = model.ID
	}
	if id != f.modelID {
		f.modelID, f.current = id, modelFiles(f.config, model)
	}
	found, ok := f.current[name]
	if !ok {
		found, ok = f.fixed[name]
	}
	return found, ok
}

func (f *files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	switch name {
	case "admin", adminPage:
		if f.config.Class == nil {
			errNoAdmin.ServeHTTP(w, r)
			return
		}
		name = adminPage
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	case "":
		name = "index.html"
		fallthrough
	default:
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	}
	file, ok := f.find(name)
	if !ok {
		(&api.Error{Status: http.StatusNotFound, Message: "There is nothing at this address."}).ServeHTTP(w, r)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		(&api.Error{Status: http.StatusMethodNotAllowed, Message: "Ask for the page's files with GET."}).ServeHTTP(w, r)
		return
	}
	file.serve(w, r, name)
}

// takesGzip matches an Accept-Encoding that names gzip, other than with a weight of 0.
var takesGzip = regexp.MustCompile(`(?i)\bgzip\s*(,|$|;\s*q=[0.]*[1-9])`)

func (f file) serve(w http.ResponseWriter, r *http.Request, name string) {
	content := f.content
	if contentType, ok := contentTypes[path.Ext(name)]; ok { // the others are compressed already
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Vary", "Accept-Encoding")
		if takesGzip.MatchString(r.Header.Get("Accept-Encoding")) && r.Header.Get("Range") == "" && f.gzipped() != nil {
			w.Header().Set("Content-Encoding", "gzip")
			content = f.gzipped()
		}
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// The names hold no hash, so a browser must ask each time whether its copy is current.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", f.etag)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

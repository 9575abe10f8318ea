package admin

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cmend/backend/store"
	"cmend/backend/trainer"
)

func TestAFolderIsReadAsItsZipIs(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	const moodle = "_assignsubmission_file/"
	files := []string{
		"lab 1/Zoë+Li_11" + moodle + "a.c", "int a",
		"lab 1/Zoë+Li_11" + moodle + "a.fixed.c", "int a;",
		"lab 1/Zoë+Li_11" + moodle + "notes.txt", "ignored",
		"lab 2/Bo_12" + moodle + "binary.c", "\x00\x01",
		"lab 2/Bo_12" + moodle + "c.fixed.c", "int c;",
		"lab 2/Zoë+Li_57" + moodle + "b.c", "int b;",
	}
	for folder, parts := range map[string][]string{"": files, "all.ZIP/": {"all.ZIP", zipOf(files...)}} {
		job := decode[store.Job](s.call("POST jobs?name=Week+1&steps=30", form(parts...), "Content-Type", formType).is(202, ""))
		expect(t, job, store.Job{ID: job.ID, Name: "Week 1", Created: job.Created, State: store.Waiting, Programs: 3, Skipped: 1, Curve: []trainer.Point{}})
		l := <-s.lessons
		expect(t, l.job, trainer.Job{Version: 1, Base: base, Steps: 30, Seed: 1, Programs: []trainer.Program{
			{Name: folder + files[0], Group: "Zoë+Li", Code: "int a", Fixed: "int a;"},
			{Name: folder + files[8], Group: "Bo", Code: "int c;"},
			{Name: folder + files[10], Group: "Zoë+Li", Code: "int b;"},
		}})
		l.finish("weights")
	}
}

func TestFilesOfOneFolderAreNotOneGroup(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	s.upload("course/a.c", program, "course/b.c", program).is(202, "")
	expect(t, (<-s.lessons).job.Programs, []trainer.Program{{Name: "course/a.c", Code: program}, {Name: "course/b.c", Code: program}})
}

func TestARefusedUploadWritesNothing(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	before := must(os.ReadFile(filepath.Join(s.dir, store.FileName)))
	s.upload("a.c", program, "b.zip", zipOf("../b.c", program)).is(400, "names a path outside")
	s.upload("../a.c", program).is(400, "names a path outside")
	s.upload("a.zip", zipOf("a.c", program, "b.zip", zipOf("b.c", program))).is(400, "nested")
	s.upload("a.zip", zipOf("a.c", program)[:40]).is(400, "not a zip")
	s.upload("notes.txt", "notes", "empty.c", "\n").is(400, "nothing to train on")
	s.upload(strings.Repeat("a", maxPath)+".c", program).is(400, "at most 1024 bytes")
	s.call("POST jobs", nil).is(400, "nothing to train on")
	s.call("POST jobs", strings.NewReader("{}")).is(400, "multipart")
	for _, steps := range []string{"-1", "many", "20001"} {
		s.call("POST jobs?steps="+steps, form("a.c", program), "Content-Type", formType).is(400, "steps")
	}

	var large, many []string
	for i := range maxCodeBytes>>19 + 1 {
		large = append(large, fmt.Sprint(i, ".c"), strings.Repeat("x", 1<<19))
	}
	for i := range maxPrograms + 1 {
		many = append(many, fmt.Sprint(i, ".c"), "x")
	}
	s.upload("a.zip", zipOf(large...)).is(413, "32 MB of code")
	s.upload(many...).is(413, "20000 programs")
	huge := httptest.NewRequest("POST", "/", nil)
	huge.ContentLength = maxUploadBytes + 1
	expect(t, s.postJob(httptest.NewRecorder(), huge), errTooLarge)

	expect(t, bytes.Equal(must(os.ReadFile(filepath.Join(s.dir, store.FileName))), before), true)
	expect(t, len(must(os.ReadDir(s.dir))), 3) // the database, its lock and the token
}

func TestSlowUploadsOutlastTheServersTimeouts(t *testing.T) {
	t.Parallel()
	const timeout = 500 * time.Millisecond
	s := start(t, t.TempDir(), func(server *http.Server) { server.ReadTimeout, server.WriteTimeout = timeout, timeout })
	body, replies := form("a.c", program).Bytes(), make(chan response)
	var lines []*io.PipeWriter
	for range maxUploads {
		slow, line := io.Pipe()
		go func() { replies <- s.call("POST jobs", slow, "Content-Type", formType) }()
		must(line.Write(body[:20]))
		lines = append(lines, line)
	}
	eventually(t, "the uploads have begun", func() bool { return len(s.uploading) == maxUploads })
	s.upload("a.c", program).is(503, "uploads already")
	time.Sleep(2 * timeout)
	for _, line := range lines {
		must(line.Write(body[20:]))
		must(0, line.Close())
		(<-replies).is(202, "")
	}
}

func readForm(body []byte) (*upload, error) {
	request := httptest.NewRequest("POST", "/", bytes.NewReader(body))
	request.Header.Set("Content-Type", formType)
	u := newUpload()
	return u, u.read(httptest.NewRecorder(), request)
}

func TestAFormThatIsCutShortIsRefused(t *testing.T) {
	whole := form("a.c", program, "b.zip", zipOf("b.c", program), "c.c", program).Bytes()
	for size := 1; size < len(whole)-len("\r\n"); size++ {
		if _, err := readForm(whole[:size]); err == nil {
			t.Errorf("took a form that ends in %q", whole[max(size-30, 0):size])
		}
	}
}

func TestAnyNameArrivesWithItsCode(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("aZ9 %+&=;\"'<\r\né語")
	for range 200 {
		name := ""
		for range 1 + random.IntN(12) {
			name += string(letters[random.IntN(len(letters))])
		}
		u := must(readForm(form(name+".c", program).Bytes()))
		expect(t, programsOf(u.files), []trainer.Program{{Name: name + ".c", Code: program}})
	}
}

func FuzzUpload(f *testing.F) {
	f.Add(form("a/a.c", program, "a/a.fixed.c", program, "b.zip", zipOf("b/b.c", program)).Bytes())
	f.Fuzz(func(t *testing.T, body []byte) {
		u, err := readForm(body)
		if err != nil {
			return
		}
		for _, p := range programsOf(u.files) {
			if p.Code == "" || strings.ContainsRune(p.Code, 0) {
				t.Errorf("took %q for a program", p.Code)
			}
		}
	})
}

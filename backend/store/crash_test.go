package store

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cmend/backend/trainer"
)

const writerDir = "CMEND_TEST_WRITER"

var twoPrograms = []trainer.Program{{Code: strings.Repeat("a", 9000)}, {Code: "b"}}

// TestMain makes a copy of the test into a server that adds jobs, and prints the id of each, until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(writerDir)
	if dir == "" {
		os.Exit(m.Run())
	}
	for s := must(Open(dir)); ; time.Sleep(time.Millisecond) {
		fmt.Println(must(s.AddJob(Job{}, twoPrograms)).ID)
	}
}

// whileWriting calls do once the writer is at work, then kills it. It returns the jobs that the writer had stored.
func whileWriting(t *testing.T, dir string, do func(first string)) (accepted []string) {
	t.Helper()
	writer := exec.CommandContext(t.Context(), must(os.Executable()))
	writer.Env, writer.Stderr = append(os.Environ(), writerDir+"="+dir), os.Stderr
	lines := bufio.NewScanner(must(writer.StdoutPipe()))
	check(t, writer.Start())
	for lines.Scan() {
		if accepted = append(accepted, lines.Text()); len(accepted) == 1 {
			do(accepted[0])
			check(t, writer.Process.Kill())
		}
	}
	if err := writer.Wait(); len(accepted) == 0 {
		t.Fatal("the writer stored nothing:", err)
	}
	return accepted
}

func expectWhole(t *testing.T, s *Store, accepted ...string) {
	t.Helper()
	expect(t, must(value[string](s.db, "PRAGMA integrity_check")), "ok")
	for _, id := range accepted {
		_, err := s.Job(id)
		check(t, err)
	}
	for _, job := range must(s.Queue()) {
		expect(t, must(s.Programs(job.ID)), twoPrograms)
	}
}

func TestRowsSurviveKills(t *testing.T) {
	dir := t.TempDir()
	var accepted []string
	for i := range 20 {
		accepted = append(accepted, whileWriting(t, dir, func(string) { time.Sleep(time.Duration(i) * 700 * time.Microsecond) })...)
	}
	expectWhole(t, open(t, dir), accepted...)
}

func TestAServerWaitsForOneThatIsEnding(t *testing.T) {
	dir := t.TempDir()
	ending := open(t, dir)
	time.AfterFunc(10*time.Millisecond, func() { _ = ending.Close() })
	expect(t, must(open(t, dir).KeepsCode()), false)
}

func TestARunningServerAllowsABackupButNoSecondServer(t *testing.T) {
	dir, restored := t.TempDir(), t.TempDir()
	whileWriting(t, dir, func(first string) {
		check(t, Backup(dir, filepath.Join(restored, FileName)))
		expectWhole(t, open(t, restored), first)
		_, err := Open(dir)
		expectError(t, err, "another cmend server is using "+dir)
	})
}

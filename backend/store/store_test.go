package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"cmend/backend/trainer"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func expectError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// trained adds a job that is done, and returns its model's id.
func trained(t *testing.T, s *Store, weights string) string {
	t.Helper()
	job := must(s.AddJob(Job{}, nil))
	check(t, s.FinishJob(job.ID, trainer.Result{Weights: []byte(weights), Browser: []byte("int8 " + weights)}))
	return must(s.Job(job.ID)).Model
}

func onDisk(dir, text string) bool {
	for _, entry := range must(os.ReadDir(dir)) {
		if bytes.Contains(must(os.ReadFile(filepath.Join(dir, entry.Name()))), []byte(text)) {
			return true
		}
	}
	return false
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes here")
	}
	dir := filepath.Join(t.TempDir(), "a b?c#d%41é")
	s := open(t, dir)
	check(t, Backup(dir, filepath.Join(dir, "backup")))
	tx := must(s.db.Begin())
	must(tx.Exec("UPDATE settings SET keep_code = 1"))
	modes := map[string]os.FileMode{".": must(os.Stat(dir)).Mode().Perm()}
	for _, entry := range must(os.ReadDir(dir)) {
		modes[entry.Name()] = must(entry.Info()).Mode()
	}
	check(t, tx.Rollback())
	expect(t, modes, map[string]os.FileMode{".": 0o700, "cmend.db": 0o600, "cmend.db-journal": 0o600, "lock": 0o600, "backup": 0o600})
}

func TestDeletedCodeLeavesTheFiles(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	deletions := map[string]func(job string) error{
		"finished": func(job string) error {
			return s.FinishJob(job, trainer.Result{Weights: []byte{1}, Browser: []byte{1}})
		},
		"cancelled": func(job string) error { return s.StopJob(job, Cancelled, "") },
		"paired":    func(string) error { return s.DeletePairs() },
	}
	for secret, remove := range deletions {
		secret = "secret_" + secret
		var job Job
		var programs []trainer.Program
		var pairs []Pair
		for i := range 60 { // from a few to a page, up to several pages for one
			code := fmt.Sprint(i, strings.Repeat(secret, 1+i*i/3))
			programs, pairs = append(programs, trainer.Program{Name: secret, Code: code}), append(pairs, Pair{Code: code})
		}
		if secret == "secret_paired" {
			check(t, s.AddPairs(pairs))
		} else {
			job = must(s.AddJob(Job{}, programs))
		}
		expect(t, onDisk(dir, secret), true)
		check(t, remove(job.ID))
		expect(t, onDisk(dir, secret), false)
	}
}

func TestAJobEndsOnce(t *testing.T) {
	s := open(t, t.TempDir())
	job := must(s.AddJob(Job{Name: "'); DROP TABLE jobs; --"}, []trainer.Program{{Code: "x"}}))
	check(t, s.StopJob(job.ID, Cancelled, ""))
	expect(t, s.FinishJob(job.ID, trainer.Result{}), ErrEnded)
	expect(t, s.SaveJob(job), ErrEnded)
	expect(t, s.StopJob("none", Failed, ""), ErrNotFound)
	job.State = Cancelled
	expect(t, must(s.Jobs(10)), []Job{job})
	expect(t, must(s.Unforgotten()), []string{job.ID})
	check(t, s.SetForgotten(job.ID))
	expect(t, must(s.Unforgotten()), []string{})
}

func TestRollBackUndoesEachPromotion(t *testing.T) {
	s := open(t, t.TempDir())
	a, b := trained(t, s, "a"), trained(t, s, "b")
	expect(t, trained(t, s, "a"), a)
	expect(t, len(must(s.Models())), 2)
	for _, id := range []string{a, a, b, a} {
		expect(t, must(s.Promote(id)).ID, id)
	}
	expect(t, must(s.RollBack()).ID, b)
	expect(t, string(must(s.RollBack()).Browser), "int8 a")
	expect(t, must(s.RollBack()) == nil, true)
	_, err := s.RollBack()
	expect(t, err, ErrNonePromoted)
	_, err = s.Promote("none")
	expect(t, err, ErrNotFound)
}

func TestAssignmentsAndPairsAreBounded(t *testing.T) {
	s := open(t, t.TempDir())
	var counts []Count
	for i := range MaxAssignments + 5 {
		counts = append(counts, Count{fmt.Sprint("lab ", i), "kind", 1})
	}
	check(t, s.AddCounts(counts))
	check(t, s.AddCounts(counts))
	stored := must(s.Counts())
	expect(t, len(stored), MaxAssignments+1)
	expect(t, stored[:2], []Count{{OtherAssignments, "kind", 10}, {"lab 0", "kind", 2}})

	var pairs []Pair
	for i := range MaxPairs + 5 {
		pairs = append(pairs, Pair{Code: fmt.Sprint(i)}, Pair{Code: fmt.Sprint(i)})
	}
	check(t, s.AddPairs(pairs))
	expect(t, must(s.CountPairs()), MaxPairs)
	expect(t, must(s.Pairs())[0].Code, "5")
}

func TestAFullDiskTakesNoPartOfAChange(t *testing.T) {
	s := open(t, t.TempDir())
	check(t, s.Limit(200<<10))
	_, err := s.AddJob(Job{}, []trainer.Program{{Code: "small"}, {Code: strings.Repeat("large", 100<<10)}})
	expect(t, DiskFull(err), true)
	expect(t, must(s.Jobs(10)), []Job{})
	expect(t, DiskFull(errors.New("other")), false)
}

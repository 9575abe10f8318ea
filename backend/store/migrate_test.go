package store

import (
	"os"
	"path/filepath"
	"testing"

	"cmend/backend/class"
	"cmend/backend/trainer"
)

// made returns a folder whose database was made by a script, and not by this cmend.
func made(t *testing.T, script string) string {
	t.Helper()
	dir := t.TempDir()
	db := must(create(filepath.Join(dir, FileName)))
	must(db.Exec(script))
	check(t, db.Close())
	return dir
}

func versionOne(t *testing.T) string {
	return made(t, string(must(os.ReadFile("testdata/version-1.sql"))))
}

// expectVersionOne reads every row of the dump. Neither the dump nor these values may change.
func expectVersionOne(t *testing.T, s *Store) {
	t.Helper()
	const day = "2026-09-01T09:00:00Z"
	curve, none := []trainer.Point{{Step: 10, Steps: 20, Loss: 1.5}}, []trainer.Point{}
	outcome := func(model string) *Outcome {
		return &Outcome{trainer.Score{Programs: 4, Repaired: 75, Same: 50}, trainer.Score{Programs: 4, Repaired: 100, Same: 75}, "One student.", model}
	}
	expect(t, must(s.Jobs(10)), []Job{
		{ID: "six", Name: "Week 6", Created: day, State: Waiting, Programs: 1, Curve: none},
		{ID: "five", Name: "Week 5", Created: day, State: Running, Programs: 1, Curve: curve, Steps: 20, Rival: "aa", Crashes: 2},
		{ID: "four", Name: "Week 4", Created: day, State: Cancelled, Programs: 9, Curve: none},
		{ID: "three", Name: "Week 3", Created: day, State: Failed, Programs: 9, Curve: none, Error: "The disk is full."},
		{ID: "two", Name: "Week 2", Created: day, State: Done, Programs: 9, Curve: curve, Steps: 20, Outcome: outcome("bb")},
		{ID: "one", Name: "Übung 1", Created: day, State: Done, Programs: 9, Skipped: 1, Curve: curve, Steps: 20, Outcome: outcome("aa")},
	})
	expect(t, must(s.Programs("five")), []trainer.Program{{Name: "ada/a.c", Group: "ada", Code: "int a", Fixed: "int a;"}})
	expect(t, must(s.Programs("six")), []trainer.Program{{Name: "b.c", Code: "int b;"}})
	expect(t, must(s.Unforgotten()), []string{"four"})
	expect(t, must(s.Models()), []Model{{"bb", "two", day, false}, {"aa", "one", day, true}})
	expect(t, must(s.Serving()), &class.Model{ID: "aa", Weights: []byte{0, 1}, Browser: []byte{2}})
	expect(t, must(s.Weights("bb")), &class.Model{ID: "bb", Weights: []byte{3, 4}, Browser: []byte{5}})
	expect(t, must(s.Counts()), []Count{{"", "undeclared-name", 1}, {"lab 1", "missing-semicolon", 7}})
	expect(t, must(s.Pairs()), []Pair{{"VISIT", "int c", "int c;"}})
	expect(t, must(s.KeepsCode()), true)
}

func TestVersionOneOpensWhole(t *testing.T) {
	s := open(t, versionOne(t))
	expectVersionOne(t, s)
	expect(t, must(s.RollBack()) == nil, true)

	// An upgraded database must be as a new one is, or a released migration has been edited.
	schema := func(s *Store) []string {
		return must(list(s.db, func(text *string) []any { return []any{text} }, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name"))
	}
	expect(t, schema(s), schema(open(t, t.TempDir())))
}

func TestMigrationsRunAllOrNone(t *testing.T) {
	s := open(t, versionOne(t))
	next := append(migrations(), "ALTER TABLE jobs ADD COLUMN owner TEXT")
	expectError(t, s.migrate(append(next, "nonsense")), "migrating to version")
	expect(t, must(versionOf(s.db)), len(migrations()))
	check(t, s.migrate(next))
	check(t, s.migrate(next))
	expect(t, must(versionOf(s.db)), len(next))
	expectVersionOne(t, s)
}

func TestOtherDatabasesAreRefusedAndLeftAlone(t *testing.T) {
	text := t.TempDir()
	check(t, os.WriteFile(filepath.Join(text, FileName), []byte("a file of notes, which is not a database"), 0o600))
	for dir, words := range map[string]string{
		made(t, migrations()[0]+"PRAGMA user_version = 99"): "cmend.db: a later cmend made this database: it has version 99",
		made(t, "CREATE TABLE marks (mark)"):                "cmend.db: this database is not cmend's",
		text:                                                "cmend.db: file is not a database",
	} {
		before := must(os.ReadFile(filepath.Join(dir, FileName)))
		for range 2 { // a refusal must not keep the lock
			_, err := Open(dir)
			expectError(t, err, words)
		}
		expect(t, must(os.ReadFile(filepath.Join(dir, FileName))), before)
	}
}

func TestABackupRestoresWhole(t *testing.T) {
	dir, restored := versionOne(t), t.TempDir()
	open(t, dir)
	target := filepath.Join(restored, FileName)
	check(t, Backup(dir, target))
	expect(t, len(must(os.ReadDir(restored))), 1)
	expectError(t, Backup(dir, target), "exists already")
	expectError(t, Backup(t.TempDir(), target), "has no cmend.db")
	expectVersionOne(t, open(t, restored))
}

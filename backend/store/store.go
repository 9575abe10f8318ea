// Package store keeps a server's jobs, models, counts and kept pairs in one SQLite file.
//
// It uses SQLite's rollback journal, and not a write-ahead log. Writes are few, and a log would go on holding
// code after its rows were deleted.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// FileName is the database's name in its folder.
const FileName = "cmend.db"

// ErrNotFound says that no job or model has the id.
var ErrNotFound = errors.New("not found")

// Store is safe for concurrent use. What a method wrote is on the disk when it returns.
type Store struct {
	db, lock *sql.DB
}

// Open makes dir and its database if need be, and migrates it. No other Store can open dir until Close.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, FileName)
	db, err := create(path, "secure_delete(1)", "synchronous(extra)", "foreign_keys(1)", waitForOthers)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s := &Store{db, lock}
	if err := s.migrate(migrations()); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), s.Close())
	}
	return s, nil
}

// Close lets go of the folder.
func (s *Store) Close() error { return errors.Join(s.db.Close(), s.lock.Close()) }

// Limit makes a write fail as on a full disk, where it would grow the file past a size in bytes.
func (s *Store) Limit(size int64) error {
	pageSize, err := value[int64](s.db, "PRAGMA page_size")
	if err == nil {
		_, err = s.db.Exec(fmt.Sprintf("PRAGMA max_page_count = %d", max(size/pageSize, 1)))
	}
	return err
}

// DiskFull says whether err comes of a full disk, under the database or under any other file.
func DiskFull(err error) bool {
	return hasCode(err, codes.SQLITE_FULL) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func hasCode(err error, code int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == code
}

// lockFolder holds a transaction open on an empty database. That is a lock on every system, and it ends with the process.
// It waits a little, as a server that has just been killed takes a moment to end.
func lockFolder(dir string) (*sql.DB, error) {
	lock, err := create(filepath.Join(dir, "lock"), "journal_mode(off)", "busy_timeout(2000)")
	if err != nil {
		return nil, err
	}
	if _, err = lock.Exec("BEGIN EXCLUSIVE"); hasCode(err, codes.SQLITE_BUSY) {
		err = fmt.Errorf("another cmend server is using %s; stop it, or give this one a --data folder of its own", dir)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// create connects to a file that only its owner may read. SQLite gives the journal the same mode.
func create(path string, pragmas ...string) (*sql.DB, error) {
	// A file that exists is not opened here, as closing it would drop this process's locks on it.
	if err := createEmpty(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, err
	}
	return connect(path, pragmas...)
}

func createEmpty(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// waitForOthers lets a server and a backup take turns.
const waitForOthers = "busy_timeout(60000)"

// connect opens a file that exists. Temporary tables stay in memory, so that no code is written outside the folder.
func connect(path string, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": append(pragmas, "temp_store(memory)")}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// write makes all of a change or none of it.
func (s *Store) write(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (s *Store) exec(query string, args ...any) error {
	_, err := s.db.Exec(query, args...)
	return err
}

// reader is a database or a transaction.
type reader interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// value reads the one column of one row.
func value[T any](from reader, query string, args ...any) (T, error) {
	var result T
	err := scan(from.QueryRow(query, args...), &result)
	return result, err
}

func scan(row *sql.Row, columns ...any) error {
	err := row.Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// list reads each row into the fields that columns names. The list is never nil.
func list[T any](from reader, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := from.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var next T
		if err := rows.Scan(columns(&next)...); err != nil {
			return nil, err
		}
		all = append(all, next)
	}
	return all, rows.Err()
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

package store

import (
	"crypto/sha256"
	"database/sql"
)

// MaxPairs is how many are kept. The oldest make room for new ones.
const MaxPairs = 2000

// Pair is a student's program that did not compile, and their own fix of it.
type Pair struct {
	// Visit is random, and shared by the pairs of one visit to a page, so that a job can hold them back together.
	Visit       string
	Code, Fixed string
}

// AddPairs keeps those that it does not have yet.
func (s *Store) AddPairs(pairs []Pair) error {
	return s.write(func(tx *sql.Tx) error {
		for _, p := range pairs {
			digest := sha256.Sum256([]byte(p.Code + "\x00" + p.Fixed))
			if _, err := tx.Exec("INSERT INTO pairs (visit, digest, code, fixed) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", p.Visit, digest[:], p.Code, p.Fixed); err != nil {
				return err
			}
		}
		_, err := tx.Exec("DELETE FROM pairs WHERE number <= (SELECT max(number) FROM pairs) - ?", MaxPairs)
		return err
	})
}

// Pairs lists them, the oldest first.
func (s *Store) Pairs() ([]Pair, error) {
	return list(s.db, func(p *Pair) []any { return []any{&p.Visit, &p.Code, &p.Fixed} }, "SELECT visit, code, fixed FROM pairs ORDER BY number")
}

// CountPairs says how many there are.
func (s *Store) CountPairs() (int, error) { return value[int](s.db, "SELECT count(*) FROM pairs") }

// DeletePairs deletes them all. A job that has not ended keeps its own copy until it does.
func (s *Store) DeletePairs() error { return s.exec("DELETE FROM pairs") }

// KeepsCode says whether the instructor has turned on the keeping of pairs.
func (s *Store) KeepsCode() (bool, error) { return value[bool](s.db, "SELECT keep_code FROM settings") }

// SetKeepsCode turns it on or off.
func (s *Store) SetKeepsCode(keep bool) error {
	return s.exec("UPDATE settings SET keep_code = ?", keep)
}

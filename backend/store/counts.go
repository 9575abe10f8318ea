package store

import "database/sql"

// MaxAssignments bounds the counts, as any student's page may name a new assignment.
const MaxAssignments = 200

// OtherAssignments is the assignment of all counts past that bound.
const OtherAssignments = "(others)"

// Count is how often a kind of mistake was made in an assignment.
type Count struct {
	Assignment string `json:"assignment"`
	Kind       string `json:"kind"`
	Count      int    `json:"count"`
}

// AddCounts adds to the stored ones.
func (s *Store) AddCounts(counts []Count) error {
	return s.write(func(tx *sql.Tx) error {
		names, err := list(tx, func(name *string) []any { return []any{name} }, "SELECT DISTINCT assignment FROM counts")
		if err != nil {
			return err
		}
		known := map[string]bool{}
		for _, name := range names {
			known[name] = true
		}
		for _, c := range counts {
			if !known[c.Assignment] && len(known) >= MaxAssignments {
				c.Assignment = OtherAssignments
			}
			known[c.Assignment] = true
			if _, err := tx.Exec("INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count", c.Assignment, c.Kind, c.Count); err != nil {
				return err
			}
		}
		return nil
	})
}

// Counts lists them by assignment, and in each the commonest first.
func (s *Store) Counts() ([]Count, error) {
	return list(s.db, func(c *Count) []any { return []any{&c.Assignment, &c.Kind, &c.Count} },
		"SELECT assignment, kind, count FROM counts ORDER BY assignment, count DESC, kind")
}

// DeleteCounts deletes them all.
func (s *Store) DeleteCounts() error { return s.exec("DELETE FROM counts") }

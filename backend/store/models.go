package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"

	"cmend/backend/class"
	"cmend/backend/trainer"
)

// ErrNonePromoted refuses to roll back from the server's own model.
var ErrNonePromoted = errors.New("no model is promoted")

// Model is a fine-tuned model, without its weights.
type Model struct {
	ID      string `json:"id"`
	Job     string `json:"job"`
	Created string `json:"created"`
	Serving bool   `json:"serving"`
}

const lastPromotion = " FROM promotions WHERE rolled_back IS NULL ORDER BY number DESC LIMIT 1"

// Models lists them all, the newest first.
func (s *Store) Models() ([]Model, error) {
	return list(s.db, func(m *Model) []any { return []any{&m.ID, &m.Job, &m.Created, &m.Serving} },
		"SELECT id, job, created, id IS (SELECT model"+lastPromotion+") FROM models ORDER BY rowid DESC")
}

// Weights finds one model.
func (s *Store) Weights(id string) (*class.Model, error) { return weights(s.db, id) }

// Serving is the promoted model, or nil for the server's own.
func (s *Store) Serving() (*class.Model, error) { return serving(s.db) }

// Promote makes a model serve, and returns it. Promoting the one that serves changes nothing.
func (s *Store) Promote(id string) (model *class.Model, err error) {
	err = s.write(func(tx *sql.Tx) error {
		if model, err = weights(tx, id); err != nil {
			return err
		}
		_, err := tx.Exec("INSERT INTO promotions (model, promoted) SELECT ?1, ?2 WHERE ?1 IS NOT (SELECT model"+lastPromotion+")", id, now())
		return err
	})
	return model, err
}

// RollBack undoes the last promotion that stands, and returns what then serves.
func (s *Store) RollBack() (model *class.Model, err error) {
	err = s.write(func(tx *sql.Tx) error {
		number, err := value[int](tx, "SELECT number"+lastPromotion)
		if errors.Is(err, ErrNotFound) {
			return ErrNonePromoted
		}
		if err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE promotions SET rolled_back = ? WHERE number = ?", now(), number); err != nil {
			return err
		}
		model, err = serving(tx)
		return err
	})
	return model, err
}

func serving(from reader) (*class.Model, error) {
	id, err := value[string](from, "SELECT model"+lastPromotion)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return weights(from, id)
}

func weights(from reader, id string) (*class.Model, error) {
	model := &class.Model{ID: id}
	if err := scan(from.QueryRow("SELECT weights, browser FROM models WHERE id = ?", id), &model.Weights, &model.Browser); err != nil {
		return nil, err
	}
	return model, nil
}

// addModel returns the model's id. Two equal jobs make one model, which then names the later.
func addModel(tx *sql.Tx, job string, result trainer.Result) (string, error) {
	sum := sha256.Sum256(result.Weights)
	id := hex.EncodeToString(sum[:])
	_, err := tx.Exec("INSERT INTO models VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET job = excluded.job", id, job, now(), result.Weights, result.Browser)
	return id, err
}

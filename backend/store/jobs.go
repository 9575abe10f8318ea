package store

import (
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"strings"

	"cmend/backend/trainer"
)

// State is how far a job has got.
type State string

// The values of State. A job that is Running when the server stops is so still when it starts again.
const (
	Waiting   State = "waiting"
	Running   State = "running"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Ended says whether the state is a last one.
func (s State) Ended() bool { return s != Waiting && s != Running }

// ErrEnded refuses a change to a job that has ended.
var ErrEnded = errors.New("the job has ended")

// Job is a training job, without its programs.
type Job struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Created  string          `json:"created"`
	State    State           `json:"state"`
	Programs int             `json:"programs"`
	Skipped  int             `json:"skipped"` // uploaded files that could not be read
	Error    string          `json:"error"`
	Curve    []trainer.Point `json:"curve"`
	*Outcome                 // nil unless it is Done

	Steps int `json:"-"`
	// Rival is the id of the model that served when the job first started, or empty for the server's own.
	Rival string `json:"-"`
	// Crashes counts the starts since the job last made progress or was paused.
	Crashes int `json:"-"`
}

// Outcome is what a job made.
type Outcome struct {
	Current trainer.Score `json:"current"`
	Tuned   trainer.Score `json:"tuned"`
	Held    string        `json:"held"`
	Model   string        `json:"model"`
}

const selectJobs = "SELECT id, name, created, state, programs, skipped, error, curve, outcome, steps, rival, crashes FROM jobs "

func (j *Job) columns() []any {
	return []any{&j.ID, &j.Name, &j.Created, &j.State, &j.Programs, &j.Skipped, &j.Error, asJSON{&j.Curve}, asJSON{&j.Outcome}, &j.Steps, &j.Rival, &j.Crashes}
}

// AddJob puts a job at the end of the queue. It takes the Name, Steps and Skipped of job.
func (s *Store) AddJob(job Job, programs []trainer.Program) (Job, error) {
	// The id is random, as a cluster may remember the jobs of other servers, and those that a restored backup lacks.
	id := strings.ToLower(rand.Text()[:16])
	err := s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT INTO jobs (id, name, created, state, steps, programs, skipped) VALUES (?, ?, ?, ?, ?, ?, ?)",
			id, job.Name, now(), Waiting, job.Steps, len(programs), job.Skipped)
		if err != nil {
			return err
		}
		for _, p := range programs {
			if _, err := tx.Exec("INSERT INTO programs VALUES (?, ?, ?, ?, ?)", id, p.Name, p.Group, p.Code, p.Fixed); err != nil {
				return err
			}
		}
		return scan(tx.QueryRow(selectJobs+"WHERE id = ?", id), job.columns()...)
	})
	return job, err
}

// Job finds one job.
func (s *Store) Job(id string) (Job, error) {
	var job Job
	err := scan(s.db.QueryRow(selectJobs+"WHERE id = ?", id), job.columns()...)
	return job, err
}

// Jobs lists the latest jobs, the newest first.
func (s *Store) Jobs(most int) ([]Job, error) {
	return list(s.db, (*Job).columns, selectJobs+"ORDER BY number DESC LIMIT ?", most)
}

// Queue lists the jobs that have not ended, the oldest first.
func (s *Store) Queue() ([]Job, error) {
	return list(s.db, (*Job).columns, selectJobs+"WHERE state IN (?, ?) ORDER BY number", Waiting, Running)
}

// Programs are a job's, in the order in which they were given. A job that has ended has none.
func (s *Store) Programs(id string) ([]trainer.Program, error) {
	return list(s.db, func(p *trainer.Program) []any { return []any{&p.Name, &p.Group, &p.Code, &p.Fixed} },
		`SELECT name, "group", code, fixed FROM programs WHERE job = ? ORDER BY rowid`, id)
}

// SaveJob stores the State, Rival, Crashes and Curve of a job that goes on.
func (s *Store) SaveJob(job Job) error {
	return s.changeJob(job.ID, func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE jobs SET state = ?, rival = ?, crashes = ?, curve = ? WHERE id = ?", job.State, job.Rival, job.Crashes, asJSON{job.Curve}, job.ID)
		return err
	})
}

// StopJob ends a job as Failed or Cancelled, and deletes its programs.
func (s *Store) StopJob(id string, state State, message string) error {
	return s.changeJob(id, func(tx *sql.Tx) error { return endJob(tx, id, state, message, nil) })
}

// FinishJob ends a job as Done, stores its model, and deletes its programs.
func (s *Store) FinishJob(id string, result trainer.Result) error {
	return s.changeJob(id, func(tx *sql.Tx) error {
		model, err := addModel(tx, id, result)
		if err != nil {
			return err
		}
		return endJob(tx, id, Done, "", &Outcome{result.Current, result.Tuned, result.Held, model})
	})
}

// Unforgotten lists the ids of ended jobs of which the trainer may still have a copy.
func (s *Store) Unforgotten() ([]string, error) {
	return list(s.db, func(id *string) []any { return []any{id} }, "SELECT id FROM jobs WHERE NOT forgotten AND state NOT IN (?, ?)", Waiting, Running)
}

// SetForgotten takes a job off that list.
func (s *Store) SetForgotten(id string) error {
	return s.exec("UPDATE jobs SET forgotten = 1 WHERE id = ?", id)
}

// changeJob changes a job unless it has ended, so that of a result and a cancellation only the first counts.
func (s *Store) changeJob(id string, change func(*sql.Tx) error) error {
	return s.write(func(tx *sql.Tx) error {
		state, err := value[State](tx, "SELECT state FROM jobs WHERE id = ?", id)
		if err != nil {
			return err
		}
		if state.Ended() {
			return ErrEnded
		}
		return change(tx)
	})
}

func endJob(tx *sql.Tx, id string, state State, message string, outcome *Outcome) error {
	if _, err := tx.Exec("DELETE FROM programs WHERE job = ?", id); err != nil {
		return err
	}
	_, err := tx.Exec("UPDATE jobs SET state = ?, error = ?, outcome = ?, forgotten = 0 WHERE id = ?", state, message, asJSON{outcome}, id)
	return err
}

// asJSON is a column that holds JSON.
type asJSON struct{ of any }

func (c asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(c.of)
	return string(text), err
}

func (c asJSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), c.of)
}

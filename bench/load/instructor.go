package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An instructor uses the admin API, and remembers all that it has shown as stored.
type instructor struct {
	*bench
	server *server
	token  string

	jobs    []string       // accepted
	rows    map[string]int // the highest value seen of each row
	missing map[string]bool
	paired  int // programs taken for pairs
}

type state struct {
	Pairs  int
	Counts []struct {
		Assignment, Kind string
		Count            int
	}
	Jobs   []job
	Models []struct{ ID string }
}

type job struct{ ID, State, Error string }

func (s state) training() bool {
	return slices.ContainsFunc(s.Jobs, func(j job) bool { return j.State == "waiting" || j.State == "running" })
}

// classroom starts a server that stores, and has it keep code so that there are rows of every kind.
func (b *bench) classroom(flags ...string) (*instructor, error) {
	data := filepath.Join(b.scratch, "data")
	s, err := b.serve(anyCore, append(flags, "--data", data)...)
	if err != nil {
		return nil, err
	}
	token, err := os.ReadFile(filepath.Join(data, "admin-token"))
	if err != nil {
		return nil, err
	}
	i := &instructor{bench: b, server: s, token: strings.TrimSpace(string(token)), rows: map[string]int{}, missing: map[string]bool{}}
	return i, i.call(http.MethodPut, "settings", "application/json", strings.NewReader(`{"keep_code": true}`), new(state))
}

func (i *instructor) call(method, route, contentType string, body io.Reader, into any) error {
	asking, err := http.NewRequestWithContext(i.ctx, method, "http://"+i.server.address()+"/api/v1/admin/"+route, body)
	if err != nil {
		return err
	}
	asking.Header.Set("Authorization", "Bearer "+i.token)
	asking.Header.Set("Content-Type", contentType)
	return fetch(asking, into)
}

// audit reads the state, and notes each row that has gone or whose value has fallen.
func (i *instructor) audit() (s state, err error) {
	if err := i.call(http.MethodGet, "state", "", nil, &s); err != nil {
		return s, err
	}
	now := map[string]int{}
	for n := range s.Pairs {
		now[fmt.Sprint("pair ", n)] = 1
	}
	for _, c := range s.Counts {
		now["count "+c.Assignment+" "+c.Kind] = c.Count
	}
	for _, j := range s.Jobs {
		now["job "+j.ID] = 1
	}
	for _, m := range s.Models {
		now["model "+m.ID] = 1
	}
	for name, was := range i.rows {
		if now[name] < was {
			i.missing[name] = true
		}
	}
	for name, value := range now {
		i.rows[name] = max(i.rows[name], value)
	}
	return s, nil
}

// keepTraining uploads a job unless one is under way.
func (i *instructor) keepTraining() error {
	s, err := i.audit()
	if err != nil || s.training() {
		return err
	}
	const programs, steps = 60, 60 // small, as it has to end within the scenario
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for n, p := range i.deck.programs[len(i.jobs)*programs:][:programs] {
		if err = errors.Join(err, form.WriteField(fmt.Sprint(n, ".c"), p.Code)); p.Fixed != "" {
			err = errors.Join(err, form.WriteField(fmt.Sprint(n, ".fixed.c"), p.Fixed))
		}
	}
	if err = errors.Join(err, form.Close()); err != nil {
		return err
	}
	var accepted job
	if err := i.call(http.MethodPost, fmt.Sprint("jobs?steps=", steps), form.FormDataContentType(), &body, &accepted); err != nil {
		return err
	}
	i.jobs, i.rows["job "+accepted.ID] = append(i.jobs, accepted.ID), 1
	return nil
}

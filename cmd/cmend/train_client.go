package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"cmend/backend/admin"
	"cmend/backend/store"
)

// adminClient speaks to a server's admin routes.
type adminClient struct {
	server *url.URL
	token  string
	// A lost server is tried again after each pause, until it has been away for patience.
	pause, patience time.Duration
}

// refusedError is the server's own word, which trying again would not change.
type refusedError struct{ error }

func newAdminClient(server, token string) (adminClient, error) {
	address, err := url.Parse(server)
	if err != nil || address.Host == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https" {
		return adminClient{}, errors.New("--server needs an address like https://cmend.example.edu or http://127.0.0.1:8080")
	}
	// The admin page's address, as the server prints it, will do too.
	address = &url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/admin")}
	return adminClient{server: address, token: token, pause: time.Second, patience: 10 * time.Minute}, nil
}

func (c adminClient) route(name string) *url.URL { return c.server.JoinPath("api/v1/admin", name) }

func (c adminClient) page() string { return c.server.JoinPath("admin").String() }

// submit uploads a form. It is not tried again, as that could start the job twice.
func (c adminClient) submit(ctx context.Context, query url.Values, form *programsForm) (job store.Job, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.route("jobs").String()+"?"+query.Encode(), bytes.NewReader(form.body.Bytes()))
	if err != nil {
		return job, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", form.parts.FormDataContentType())
	request.Header.Set("Expect", "100-continue") // so that a refusal comes before the upload
	// A redirection would turn the POST into a GET.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return job, fmt.Errorf("cannot upload the programs: %w", err)
	}
	defer response.Body.Close()
	reply := json.NewDecoder(io.LimitReader(response.Body, 1<<20))
	if response.StatusCode == http.StatusAccepted && reply.Decode(&job) == nil && job.ID != "" {
		return job, nil
	}
	var refusal struct{ Error string }
	if response.StatusCode != http.StatusNotFound && reply.Decode(&refusal) == nil && refusal.Error != "" {
		return job, fmt.Errorf("the server refused the job: %s", refusal.Error)
	}
	if moved := response.Header.Get("Location"); moved != "" {
		return job, fmt.Errorf("%s has moved to %s; give --server the new address", c.server, moved)
	}
	return job, fmt.Errorf("%s answered %s; check that it is a cmend server, started with --data DIR", c.server, response.Status)
}

// follow shows each state of a job, and returns its last. It calls lost each time that the server goes away.
func (c adminClient) follow(ctx context.Context, id string, show func(store.Job), lost func()) (store.Job, error) {
	for heard, away := time.Now(), false; ; {
		job, err := c.listen(ctx, id, func(job store.Job) {
			away = false
			show(job)
		})
		if _, refused := errors.AsType[refusedError](err); err == nil || refused || ctx.Err() != nil {
			return job, cmp.Or(ctx.Err(), err)
		}
		if !away {
			heard, away = time.Now(), true
			lost()
		}
		if time.Since(heard) > c.patience {
			return job, fmt.Errorf("the server has not come back (%w); the job goes on when it does, and %s will show it", err, c.page())
		}
		select {
		case <-ctx.Done():
		case <-time.After(c.pause):
		}
	}
}

// listen follows a job over one connection.
func (c adminClient) listen(ctx context.Context, id string, show func(store.Job)) (job store.Job, err error) {
	const silence = 2 * time.Minute // the server pings more often than this
	address := c.route("ws")
	address.Scheme = strings.Replace(address.Scheme, "http", "ws", 1)
	conn, _, err := websocket.DefaultDialer.DialContext(ctx, address.String(), nil)
	if err != nil {
		return job, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	pong := conn.PingHandler()
	conn.SetPingHandler(func(data string) error {
		return errors.Join(conn.SetReadDeadline(time.Now().Add(silence)), pong(data))
	})
	if err := conn.WriteJSON(map[string]string{"token": c.token}); err != nil {
		return job, err
	}
	for {
		var message struct {
			State  admin.State
			Status int
			Error  string
		}
		if err := errors.Join(conn.SetReadDeadline(time.Now().Add(silence)), conn.ReadJSON(&message)); err != nil {
			return job, err
		}
		i := slices.IndexFunc(message.State.Jobs, func(job store.Job) bool { return job.ID == id })
		switch {
		case message.Status == http.StatusUnauthorized:
			return job, refusedError{fmt.Errorf("the server no longer takes the token: %s", message.Error)}
		case message.Error != "":
			return job, errors.New(message.Error)
		case i < 0:
			return job, refusedError{fmt.Errorf("the server no longer lists job %s; see %s", id, c.page())}
		}
		job = message.State.Jobs[i]
		if show(job); job.State.Ended() {
			return job, nil
		}
	}
}

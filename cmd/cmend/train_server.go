package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"cmend/backend/store"
	"cmend/internal/textfile"
)

// onServer has a server fine-tune its model on the programs.
func (c *trainCommand) onServer(ctx context.Context) error {
	token, err := c.token()
	if err != nil {
		return err
	}
	client, err := newAdminClient(c.Server, token)
	if err != nil {
		return err
	}
	form, err := newProgramsForm(c.Data)
	if err != nil {
		return err
	}
	first, err := filepath.Abs(c.Data[0])
	if err != nil {
		return err
	}
	query := url.Values{"name": {filepath.Base(first)}}
	if c.Steps != nil {
		query.Set("steps", strconv.Itoa(*c.Steps))
	}
	job, err := client.submit(ctx, query, form)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("the upload was stopped; if it had arrived whole, the job is at %s", client.page())
	} else if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "The server has %d programs for job %s.", job.Programs, visible(job.ID))
	if skipped := form.skipped + job.Skipped; skipped > 0 {
		fmt.Fprintf(os.Stderr, " Files that could not be read: %d.", skipped)
	}
	fmt.Fprintln(os.Stderr, " Ctrl-C stops watching it; the job goes on.")
	return watchJob(ctx, client, job.ID, os.Stdout, os.Stderr)
}

// token is never a flag's value, which any user of the machine could read.
func (c *trainCommand) token() (string, error) {
	token := os.Getenv("CMEND_TOKEN")
	if c.TokenFile != "" {
		text, err := os.ReadFile(c.TokenFile)
		if err != nil {
			return "", fmt.Errorf("--token-file %s: %w", c.TokenFile, textfile.Plain(err))
		}
		token = string(text)
	}
	if token = strings.TrimSpace(token); token == "" || strings.ContainsAny(token, "\r\n") {
		return "", errors.New("--server needs the admin token, which is in the file admin-token of the server's --data folder; " +
			"give that file with --token-file, or its one line in CMEND_TOKEN")
	}
	return token, nil
}

// watchJob shows a job on log until it ends, and then its scores on out.
func watchJob(ctx context.Context, client adminClient, id string, out, log io.Writer) error {
	view, state := &lossView{out: log}, store.State("")
	job, err := client.follow(ctx, id, func(job store.Job) {
		if job.State == store.Waiting && state != job.State {
			view.say("Waiting for its turn.")
		}
		state = job.State
		for _, point := range job.Curve {
			view.add(point)
		}
	}, func() { view.say("Lost the server; trying again. The job goes on from its checkpoint.") })
	view.clear()
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("stopped watching; job %s goes on, and you can follow or cancel it at %s", id, client.page())
	case err != nil:
		return err
	case job.State == store.Cancelled:
		return errors.New("the job was cancelled")
	case job.Outcome == nil:
		return fmt.Errorf("the job failed: %s", job.Error)
	}
	printScores(out, job.Current, job.Tuned, job.Held)
	fmt.Fprintf(out, "\nStudents get the new model only once you promote it, at %s or with:\n", client.page())
	fmt.Fprintf(out, "  curl -X POST -H \"Authorization: Bearer $CMEND_TOKEN\" %s\n", visible(client.route("models").JoinPath(url.PathEscape(job.Model), "promote").String()))
	return nil
}

// Package work does the server's jobs: on this machine, with clang in child processes, or on the workers of a cluster.
package work

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"cmend/backend/class"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/run"
)

// Lane is a sort of job. Each has its own queue and its own share of the machine, so that none holds up another.
type Lane string

// The values of Lane, which also name the routes and the websocket's messages.
const (
	Fix    Lane = "fix"
	Run    Lane = "run"
	Locate Lane = "locate"
)

// Lanes lists them.
var Lanes = []Lane{Fix, Locate, Run}

// Job is all that an answer depends on, but for the checker.
type Job struct {
	Lane    Lane
	Program engine.Request
	Stdin   string
	Tests   []run.Test
	Compare run.Compare
	// Model is nil for that of --model.
	Model *class.Model
}

// Key is equal for jobs that checker must answer alike.
func (j Job) Key(checker string) [sha256.Size]byte {
	j.Model = idOnly(j.Model)
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode([]any{j, j.Program.Dialect, checker}) // which sorts the headers, and cannot fail
	return [sha256.Size]byte(hash.Sum(nil))
}

func idOnly(model *class.Model) *class.Model {
	if model == nil {
		return nil
	}
	return &class.Model{ID: model.ID}
}

// compute does a job in this process.
func compute(ctx context.Context, job Job, with runner.Runner) (result Result) {
	defer func() {
		if recover() != nil { // its value may quote the program
			result = Failure(errors.New("panic"))
			result.Cause += "\n" + string(debug.Stack())
		}
	}()
	switch job.Lane {
	case Run:
		answer, err := with.Run(ctx, runner.RunRequest{Request: job.Program, Stdin: job.Stdin})
		return conclude(ctx, answer, string(answer.Status), err)
	case Locate:
		answer, err := with.Locate(ctx, runner.LocateRequest{Request: job.Program, Tests: job.Tests, Compare: job.Compare})
		return conclude(ctx, answer, string(answer.Status), err)
	}
	answer, err := with.Engine.Fix(ctx, job.Program)
	result = conclude(ctx, answer, string(answer.Status), err)
	result.Kinds = answer.Kinds()
	return result
}

func conclude(ctx context.Context, answer any, status string, err error) Result {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	var text bytes.Buffer
	if err == nil {
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false) // keeps <stdio.h> readable
		err = encoder.Encode(answer)
	}
	if err != nil {
		return Failure(err)
	}
	return Result{Outcome: status, Answer: text.Bytes()}
}

// version is the first byte of what passes between processes. The rest is gob, which unlike JSON leaves alone a
// header that is not UTF-8. A field may be added without a new version.
const version = 1

func encode(value any) []byte {
	message := bytes.NewBuffer([]byte{version})
	if err := gob.NewEncoder(message).Encode(value); err != nil {
		panic(err) // it depends on the type alone
	}
	return message.Bytes()
}

func decode[T any](message []byte) (value T, err error) {
	if !bytes.HasPrefix(message, []byte{version}) {
		return value, fmt.Errorf("a message is not of version %d; run one version of cmend on servers and workers", version)
	}
	err = gob.NewDecoder(bytes.NewReader(message[1:])).Decode(&value)
	return value, err
}

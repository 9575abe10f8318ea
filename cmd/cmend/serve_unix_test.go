//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"cmend/backend/cluster/natstest"
)

// service starts cmend in a process group of its own, as a shell would. stop signals the group, and expects a clean exit.
func service(t *testing.T, args ...string) (stdout *bufio.Reader, stop func()) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "cmend", append(args, "--device=cpu")...)
	var log strings.Builder
	command.Stderr, command.SysProcAttr = &log, &syscall.SysProcAttr{Setpgid: true}
	pipe, _ := command.StdoutPipe() // fails only after Start
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	return bufio.NewReader(pipe), func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGTERM)
		if err := command.Wait(); err != nil || strings.Contains(log.String(), "secret") {
			t.Errorf("cmend %s ended with %v:\n%s", args[0], err, &log)
		}
	}
}

func bodyOf(response *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestAServerHandsItsJobsToAWorker(t *testing.T) {
	nats := natstest.Start(t)
	printed, stopServer := service(t, "serve", "--addr=127.0.0.1:0", "--nats", nats.URL, "--data", t.TempDir())
	defer stopServer()
	_, stopWorker := service(t, "worker", "--nats", nats.URL, "--workers=1", "--checkpoints", t.TempDir())
	defer stopWorker()
	line, _ := printed.ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), " at ")
	if line, _ = printed.ReadString('\n'); !strings.Contains(line, address+"/admin") {
		t.Fatalf("the server printed %q", line)
	}
	for began := time.Now(); !strings.Contains(bodyOf(http.Get(address+"/healthz")), `"ready"`); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > 5*time.Minute {
			t.Fatal("no worker came")
		}
	}
	for _, c := range []struct{ job, body, want string }{
		{"fix", `{"code": "int main(void) { int secret = 7; return secret }"}`, `"checker":"clang"`},
		{"run", `{"code": "int main(void) { int secret = 7; return secret; }"}`, `"exit":7`},
		{"admin/models/rollback", "", "token"},
	} {
		if got := bodyOf(http.Post(address+"/api/v1/"+c.job, "application/json", strings.NewReader(c.body))); !strings.Contains(got, c.want) {
			t.Errorf("%s gave %s", c.job, got)
		}
	}
}

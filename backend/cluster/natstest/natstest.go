// Package natstest runs a real nats-server, with JetStream, on a loopback port, for tests and benchmarks.
package natstest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Server is one nats-server, which keeps its port and its disk through Kill and Restart.
type Server struct {
	URL string
	Dir string // its configuration, log and storage

	port    string
	process *exec.Cmd
	exited  chan struct{}
}

// Start runs a server until the test ends. Each of config is a line for its configuration file.
func Start(t testing.TB, config ...string) *Server {
	t.Helper()
	s, err := New(t.TempDir(), config...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s
}

// New runs a server with its files in dir, until Kill.
func New(dir string, config ...string) (*Server, error) {
	s := &Server{Dir: dir, port: "-1"} // any free one
	if err := os.WriteFile(filepath.Join(dir, "nats.conf"), []byte(strings.Join(config, "\n")+"\n"), 0o600); err != nil {
		return nil, err
	}
	return s, s.Restart()
}

// Kill ends the server as kill -9 does, and waits until it is gone.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may have ended already
		<-s.exited
		s.process = nil
	}
}

// Restart kills the server if it is running, starts it again, and waits until it listens.
func (s *Server) Restart() error {
	s.Kill()
	program, err := find()
	if err != nil {
		return err
	}
	log := filepath.Join(s.Dir, "nats.log")
	process := exec.Command(program, "--config", filepath.Join(s.Dir, "nats.conf"), "--addr", "127.0.0.1", "--port", s.port,
		"--jetstream", "--store_dir", s.Dir, "--ports_file_dir", s.Dir, "--log", log)
	var complaints strings.Builder
	process.Stderr = &complaints
	if err := process.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = process, exited
	go func() {
		_ = process.Wait() // being killed is how it ends
		close(exited)
	}()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline) && !s.listens(); {
		select {
		case <-exited:
			deadline = time.Time{}
		case <-time.After(10 * time.Millisecond):
		}
	}
	if s.listens() {
		return nil
	}
	s.Kill()
	logged, _ := os.ReadFile(log)
	return fmt.Errorf("nats-server did not start:\n%s%s", complaints.String(), logged)
}

// listens reads the address from the file that the server writes once it is ready.
func (s *Server) listens() bool {
	files, _ := filepath.Glob(filepath.Join(s.Dir, fmt.Sprintf("*_%d.ports", s.process.Process.Pid)))
	for _, file := range files {
		var ports struct{ NATS []string }
		if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &ports) == nil && len(ports.NATS) > 0 {
			s.URL = ports.NATS[0]
			s.port = s.URL[strings.LastIndex(s.URL, ":")+1:]
			return true
		}
	}
	return false
}

func find() (string, error) {
	// Debian puts it in a folder that is only on root's PATH.
	for _, name := range []string{"nats-server", "/usr/sbin/nats-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("nats-server is not installed; run scripts/install-test-tools.sh")
}

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"cmend/backend/cluster/natstest"
)

const (
	anyCore   = ""
	startTime = 10 * time.Minute // a first start compiles clang
)

// A process is one cmend command, which can be killed and started again.
type process struct {
	bench   *bench
	command []string
	running *exec.Cmd
	exited  chan struct{}
}

func (b *bench) process(cores string, args ...string) *process {
	p := &process{bench: b, command: append([]string{b.cmend}, args...)}
	if cores != anyCore {
		p.command = append([]string{"taskset", "-c", cores}, p.command...)
	}
	b.stops = append(b.stops, p.stop)
	return p
}

// start waits until the process prints what matches ready, and gives the first group of that.
func (p *process) start(ready *regexp.Regexp) (string, error) {
	log, err := os.CreateTemp(p.bench.scratch, time.Now().Format("150405")+"-*.log")
	if err != nil {
		return "", err
	}
	defer log.Close()
	command, exited := exec.Command(p.command[0], p.command[1:]...), make(chan struct{})
	command.Stdout, command.Stderr = log, log
	// A cluster named in the user's environment is not ours to load.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "CMEND_NATS") })
	if err := command.Start(); err != nil {
		return "", err
	}
	p.running, p.exited = command, exited
	go func() {
		_ = command.Wait() // its log says why
		close(exited)
	}()
	var match [][]byte
	err = p.bench.until(command.String()+" was ready", startTime, func() bool {
		printed, _ := os.ReadFile(log.Name())
		match = ready.FindSubmatch(printed)
		return match != nil || p.hasExited()
	})
	if err == nil && match == nil {
		err = fmt.Errorf("%s ended with %s", command, command.ProcessState)
	}
	if err != nil {
		return "", err
	}
	return string(match[1]), nil
}

func (p *process) pid() int { return p.running.Process.Pid }

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// kill is kill -9, of this process alone: its children must go by themselves.
func (p *process) kill() {
	_ = p.running.Process.Kill() // it may have ended already
	<-p.exited
}

func (p *process) stop() {
	if p.running != nil {
		_ = p.running.Process.Signal(syscall.SIGTERM)
		select {
		case <-p.exited:
		case <-time.After(15 * time.Second):
			p.kill()
		}
	}
}

// A server has a new port at each start.
type server struct {
	*process
	listening atomic.Value
}

var (
	serverReady = regexp.MustCompile(`page at http://(127\.0\.0\.1:\d+)\n`)
	workerReady = regexp.MustCompile(`(taking jobs)`)
)

func (b *bench) serve(cores string, flags ...string) (*server, error) {
	s := &server{process: b.process(cores, append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)}
	return s, s.start()
}

func (s *server) address() string { return s.listening.Load().(string) }

// start waits until the server has clang.
func (s *server) start() error {
	address, err := s.process.start(serverReady)
	if err != nil {
		return err
	}
	s.listening.Store(address)
	return s.bench.until("the server had clang", startTime, func() bool {
		var health struct{ Compiler string }
		asking, err := http.NewRequestWithContext(s.bench.ctx, http.MethodGet, "http://"+address+"/healthz", nil)
		return err == nil && fetch(asking, &health) == nil && health.Compiler == "ready"
	})
}

func fetch(asking *http.Request, into any) error {
	response, err := web.Do(asking)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		var refusal struct{ Error string }
		_ = json.NewDecoder(response.Body).Decode(&refusal) // the status will do
		return fmt.Errorf("%s gave %s %s", asking.URL.Path, response.Status, refusal.Error)
	}
	return json.NewDecoder(response.Body).Decode(into)
}

// worker has checkpoints of its own, as it would on another machine.
func (b *bench) worker(cores string, nats *natstest.Server) (*process, error) {
	checkpoints, err := os.MkdirTemp(b.scratch, "checkpoints")
	if err != nil {
		return nil, err
	}
	p := b.process(cores, "worker", "--nats", nats.URL, "--checkpoints", checkpoints)
	_, err = p.start(workerReady)
	return p, err
}

func (b *bench) nats() (*natstest.Server, error) {
	nats, err := natstest.New(b.scratch)
	if err == nil {
		b.stops = append(b.stops, nats.Kill)
	}
	return nats, err
}

package procs

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

// child is the parent's end of one process.
type child struct {
	command *exec.Cmd
	orders  chan order
	reports chan report   // closed with the child's output
	gone    chan struct{} // closed when the process has ended
	killed  atomic.Pointer[Reason]
	expiry  *time.Timer // while it is idle
}

// launch starts this program again. Its standard error is dropped, as a crash may quote a student's code.
func launch(args []string) (*child, error) {
	path, err := Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(path, args...)
	command.Args[0] = os.Args[0]
	command.SysProcAttr = ownGroup()
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	// There is room for all that can be under way, so that a frozen child blocks nobody but these two goroutines.
	c := &child{command: command, orders: make(chan order, 3), reports: make(chan report, 2), gone: make(chan struct{})}
	go c.write(stdin)
	go c.read(stdout)
	return c, nil
}

func (c *child) write(stdin io.Writer) {
	encoder := gob.NewEncoder(stdin)
	for {
		select {
		case next := <-c.orders:
			_ = encoder.Encode(next) // if the child has gone, read finds out
		case <-c.gone:
			return
		}
	}
}

func (c *child) read(stdout io.Reader) {
	for decoder := gob.NewDecoder(stdout); ; {
		var next report
		if decoder.Decode(&next) != nil {
			break
		}
		c.reports <- next
	}
	_ = c.command.Process.Kill() // it is alive only if it wrote nonsense
	_ = c.command.Wait()         // reason reads how it ended
	close(c.gone)
	close(c.reports)
}

func (c *child) kill(why Reason) {
	c.killed.CompareAndSwap(nil, &why)
	_ = c.command.Process.Kill() // fails only if it has ended
}

// reason is for a child that is gone.
func (c *child) reason() Reason {
	if why := c.killed.Load(); why != nil {
		return *why
	}
	if c.command.ProcessState.ExitCode() == exitMemory {
		return Memory
	}
	return Crashed
}

// ready waits for the child to start. If it does not, it is gone by then.
func (c *child) ready(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { c.kill(Hung) })()
	first, ok := <-c.reports
	if !ok {
		return fmt.Errorf("its process ended with %s", c.command.ProcessState)
	}
	if first.Failure != "" {
		c.kill(Crashed)
		<-c.gone
		return errors.New(first.Failure)
	}
	return nil
}

// call returns once the child has answered or is gone. taken is false if it went before it saw the job.
func (c *child) call(ctx context.Context, job []byte, grace time.Duration) (answer []byte, taken, alive bool) {
	c.orders <- order{Job: job}
	var overdue <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case next, ok := <-c.reports:
			if !ok || taken {
				return next.Answer, taken, ok
			}
			taken = true
		case <-cancelled:
			c.orders <- order{Cancel: true}
			cancelled, overdue = nil, time.After(grace)
		case <-overdue:
			c.kill(Hung)
			<-c.gone
			return nil, taken, false
		}
	}
}

// Package bench times hooks as an agent meets them: a whole process for each command. The commands are only ever text
// in a payload.
package bench

import (
	"fmt"
	"io"
	"os"
	"time"
)

const (
	patience       = 20 * time.Second
	maxReplyLength = 1 << 20
)

// Process is one start of a program.
type Process struct {
	Argv  []string // the first is an absolute path
	Env   []string
	Dir   string
	Stdin string // the path of a file
	// ExtraTime is for a process that does more than answer one call.
	ExtraTime time.Duration
}

// Outcome is how a Process ended.
type Outcome struct {
	Elapsed  time.Duration
	ExitCode int
	Stdout   []byte
}

// Run times the process from its start to its exit. It avoids os/exec, whose goroutines would be timed too.
func (p Process) Run() (Outcome, error) { return p.run(func(*os.Process) {}) }

func (p Process) run(started func(*os.Process)) (Outcome, error) {
	stdin, err := os.Open(p.Stdin)
	if err != nil {
		return Outcome{}, err
	}
	defer stdin.Close()
	stderr, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return Outcome{}, err
	}
	defer stderr.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	defer replies.Close()

	attributes := &os.ProcAttr{Dir: p.Dir, Env: p.Env, Files: []*os.File{stdin, stdout, stderr}}
	start := clock()
	process, err := os.StartProcess(p.Argv[0], p.Argv, attributes)
	_ = stdout.Close()
	if err != nil {
		return Outcome{}, err
	}
	started(process)
	watchdog := time.AfterFunc(patience+p.ExtraTime, func() {
		_ = process.Kill()
		_ = replies.Close()
	})
	reply, _ := io.ReadAll(io.LimitReader(replies, maxReplyLength))
	state, err := process.Wait()
	elapsed := clock() - start
	if !watchdog.Stop() {
		return Outcome{}, fmt.Errorf("%s gave no answer in %v", p.Argv[0], patience+p.ExtraTime)
	}
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{elapsed, state.ExitCode(), reply}, nil
}

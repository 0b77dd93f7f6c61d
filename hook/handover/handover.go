// Package handover is how the hook has the CLI do what it cannot afford to link: make a point, take its notes in, and say
// whose some work is. Whatever goes wrong here, a call is neither failed nor refused for it.
package handover

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/wire"
)

// Argument follows turn-event on the CLI's command line. An older CLI answers it with silence.
const Argument = "call"

// header keeps programs of two releases from misreading each other.
const header = "rmguard-call 1\n"

// Task is what the CLI is asked to do.
type Task uint8

// The tasks.
const (
	Absorb  Task = iota // take the notes in, and no more
	Begin               // make a call's first point
	End                 // make its last, and say what it destroyed
	OwnWork             // list the uncommitted work that is the conversation's own
)

// Request is a task and its call. Its paths are canonical.
type Request struct {
	Task Task
	event.Event
	Workspace string
	// Paths are those that an unreadable call names, or the folders and large files that a readable one writes.
	Paths []string
}

func (r *Request) code(c *wire.Codec) {
	wire.Number(c, &r.Task)
	r.Event.Code(c)
	wire.Text(c, &r.Workspace)
	wire.Texts(c, &r.Paths)
}

// Answer is the zero value when there is nothing to say, and when the CLI has not answered.
type Answer struct {
	ForModel string
	Own      []string
}

func (a *Answer) code(c *wire.Codec) {
	wire.Text(c, &a.ForModel)
	wire.Texts(c, &a.Own)
}

// Asker puts a request to the CLI, and waits for its answer until a deadline.
type Asker func(request Request, deadline time.Time) Answer

// Ask starts the CLI: the one beside this program, or else the one in a folder.
func Ask(folder string, request Request, deadline time.Time) (answer Answer) {
	program := find(folder)
	if program == "" {
		return answer
	}
	var output bytes.Buffer
	process := exec.Command(program, "turn-event", Argument)
	process.Stdin, process.Stdout = bytes.NewReader(wire.Frame(header, request.code)), &output
	done := make(chan struct{})
	go func() {
		_ = process.Run() // one that fails has no answer
		close(done)
	}()
	select {
	case <-done:
		if wire.Unframe(output.Bytes(), header, answer.code) != nil {
			return Answer{}
		}
	case <-time.After(time.Until(deadline)): // it is left to finish, which it does within its own limit
	}
	return answer
}

func find(folder string) string {
	name := "rmguard"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	self, _ := os.Executable()
	if beside := filepath.Join(filepath.Dir(self), name); self != "" && disk.KindAt(beside) != disk.Absent {
		return beside
	}
	if installed := filepath.Join(folder, name); filepath.IsAbs(installed) && disk.KindAt(installed) != disk.Absent {
		return installed
	}
	return ""
}

// Serve is the CLI's side.
func Serve(input io.Reader, output io.Writer, do func(Request) Answer) error {
	data, err := io.ReadAll(input)
	if err != nil {
		return err
	}
	var request Request
	if err := wire.Unframe(data, header, request.code); err != nil {
		return err
	}
	answer := do(request)
	_, err = output.Write(wire.Frame(header, answer.code))
	return err
}

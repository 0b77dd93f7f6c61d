//go:build unix

package testkit

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"charm.land/cvt"
	"github.com/creack/pty"
)

// Keys that are no letters.
const (
	Up, Down, Right, Left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	End, PageDown, Enter  = "\x1b[F", "\x1b[6~", "\r"
)

// Screen is a program at a pseudo-terminal, with an emulator that shows what a person would see.
type Screen struct {
	t        testing.TB
	program  *exec.Cmd
	terminal *os.File
	ended    chan struct{}

	mutex    sync.Mutex
	emulator *cvt.Emulator
	sent     []byte
}

const screenPatience = 30 * time.Second

// OpenScreen starts a program, which ends with the test at the latest.
func OpenScreen(t testing.TB, program *exec.Cmd, columns, rows int) *Screen {
	t.Helper()
	terminal, err := pty.StartWithSize(program, &pty.Winsize{Rows: uint16(rows), Cols: uint16(columns)})
	if err != nil {
		t.Fatal(err)
	}
	s := &Screen{t: t, program: program, terminal: terminal, ended: make(chan struct{}), emulator: cvt.NewEmulator(columns, rows)}
	go func() {
		_, _ = io.Copy(terminal, s.emulator) // its answers to the program's questions
		_, _ = io.Copy(io.Discard, s.emulator)
	}()
	go func() {
		_, _ = io.Copy(s, terminal) // which ends in an error once the program has
		_ = program.Wait()
		close(s.ended)
	}()
	t.Cleanup(func() {
		_ = program.Process.Kill()
		_ = terminal.Close()
		_ = s.emulator.Close()
	})
	return s
}

// Write takes the program's output.
func (s *Screen) Write(data []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sent = append(s.sent, data...)
	return s.emulator.Write(data)
}

// Look lends the emulator to a function.
func (s *Screen) Look(at func(*cvt.Emulator)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at(s.emulator)
}

// Text is what the screen shows now.
func (s *Screen) Text() (text string) {
	s.Look(func(e *cvt.Emulator) { text = strings.TrimRight(e.String(), " \n") })
	return text
}

// Sent is every byte that the program has written.
func (s *Screen) Sent() (sent string) {
	s.Look(func(*cvt.Emulator) { sent = string(s.sent) })
	return sent
}

// Type sends keys.
func (s *Screen) Type(keys string) *Screen {
	_, _ = s.terminal.WriteString(keys) // Await tells if they have not arrived
	return s
}

// Resize changes the window's size.
func (s *Screen) Resize(columns, rows int) *Screen {
	s.Look(func(e *cvt.Emulator) { e.Resize(columns, rows) })
	if err := pty.Setsize(s.terminal, &pty.Winsize{Rows: uint16(rows), Cols: uint16(columns)}); err != nil {
		s.t.Fatal(err)
	}
	return s
}

// Await returns the screen's text once it has all of some parts.
func (s *Screen) Await(parts ...string) string {
	s.t.Helper()
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		text := s.Text()
		missing := slices.IndexFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
		if missing < 0 {
			return text
		}
		if time.Since(began) > screenPatience {
			s.t.Fatalf("the screen does not show %q:\n%s", parts[missing], text)
		}
	}
}

// Wait returns the program's exit code.
func (s *Screen) Wait() int {
	s.t.Helper()
	select {
	case <-s.ended:
	case <-time.After(screenPatience):
		s.t.Fatalf("the program has not ended:\n%s", s.Text())
	}
	return s.program.ProcessState.ExitCode()
}

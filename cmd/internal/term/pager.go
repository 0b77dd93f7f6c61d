package term

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
)

// Paged returns an Output that goes to the person's pager, as in git: PAGER, or else less, and only on a terminal. The pager
// starts with the first text. Writing never waits for it, so that the work can end while the person reads. wait does.
func (o Output) Paged() (paged Output, wait func()) {
	pager := pagerCommand()
	if !o.Terminal || pager == nil {
		return o, func() {}
	}
	text, done := newSpool(), make(chan struct{})
	go func() {
		defer close(done)
		if text.waitFor(0) != nil && !runPager(pager, o, text) {
			text.copyTo(o)
		}
	}()
	return o.Into(text), func() {
		text.end()
		<-done
	}
}

func pagerCommand() *exec.Cmd {
	typed, isSet := os.LookupEnv("PAGER")
	switch {
	case !isSet && os.Getenv("TERM") != "dumb":
		return exec.Command("less")
	case typed == "":
		return nil
	case runtime.GOOS == "windows":
		return exec.Command("cmd", "/c", typed)
	}
	return exec.Command("/bin/sh", "-c", typed)
}

// runPager reports whether there was such a program.
func runPager(pager *exec.Cmd, out Output, text *spool) bool {
	pager.Stdout, pager.Stderr = out.Writer, os.Stderr
	if _, isSet := os.LookupEnv("LESS"); !isSet {
		pager.Env = append(os.Environ(), "LESS=FRX") // quit if it fits, pass colours, and leave the screen as it is
	}
	// Ctrl-C is the pager's. Ending on it would leave the pager and the shell to fight over the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	input, err := pager.StdinPipe()
	if err != nil || pager.Start() != nil {
		return false
	}
	go func() {
		text.copyTo(input)
		_ = input.Close()
	}()
	_ = pager.Wait() // quitting early is no failure
	const notFound, notFoundByCmd = 127, 9009
	return pager.ProcessState.ExitCode() != notFound && pager.ProcessState.ExitCode() != notFoundByCmd
}

// spool is a text that can be read from its start while it grows.
type spool struct {
	grown    *sync.Cond
	text     bytes.Buffer
	hasEnded bool
}

func newSpool() *spool { return &spool{grown: sync.NewCond(new(sync.Mutex))} }

func (s *spool) Write(data []byte) (int, error) {
	s.grown.L.Lock()
	defer s.grown.L.Unlock()
	s.grown.Broadcast()
	return s.text.Write(data)
}

func (s *spool) end() {
	s.grown.L.Lock()
	defer s.grown.L.Unlock()
	s.grown.Broadcast()
	s.hasEnded = true
}

// waitFor returns what follows an offset, or nil if nothing will.
func (s *spool) waitFor(offset int) []byte {
	s.grown.L.Lock()
	defer s.grown.L.Unlock()
	for s.text.Len() == offset {
		if s.hasEnded {
			return nil
		}
		s.grown.Wait()
	}
	return s.text.Bytes()[offset:]
}

func (s *spool) copyTo(w io.Writer) {
	for offset := 0; ; {
		more := s.waitFor(offset)
		if _, err := w.Write(more); more == nil || err != nil {
			return
		}
		offset += len(more)
	}
}

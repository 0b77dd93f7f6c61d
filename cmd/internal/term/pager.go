package term

import (
	"bytes"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
)

// Page shows a text in the person's pager, as git does: PAGER, or else less, and only on a terminal.
func (o Output) Page(text []byte) {
	if pager := pagerCommand(); o.Terminal && len(text) > 0 && pager != nil && runPager(pager, o, text) {
		return
	}
	_, _ = o.Write(text) // a stream that cannot be written leaves nowhere to report that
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
func runPager(pager *exec.Cmd, out Output, text []byte) bool {
	pager.Stdin, pager.Stdout, pager.Stderr = bytes.NewReader(text), out.Writer, os.Stderr
	if _, isSet := os.LookupEnv("LESS"); !isSet {
		pager.Env = append(os.Environ(), "LESS=FRX") // quit if it fits, pass colours, and leave the screen as it is
	}
	// Ctrl-C is the pager's. Ending on it would leave the pager and the shell to fight over the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if pager.Start() != nil {
		return false
	}
	_ = pager.Wait() // quitting early is no failure
	const notFound, notFoundByCmd = 127, 9009
	return pager.ProcessState.ExitCode() != notFound && pager.ProcessState.ExitCode() != notFoundByCmd
}

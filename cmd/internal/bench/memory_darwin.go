package bench

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// PeakKiB runs the process once, untimed, and returns its peak resident size.
func (p Process) PeakKiB() (int64, error) {
	stdin, err := os.Open(p.Stdin)
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, p.Argv[0], p.Argv[1:]...)
	command.Dir, command.Env, command.Stdin = p.Dir, p.Env, stdin
	if err := command.Run(); command.ProcessState == nil {
		return 0, err
	}
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10, ctx.Err() // macOS counts bytes
}

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// orphanScript starts its arguments, with the file $0 as their input, once descriptor 3 closes, and exits at once.
const orphanScript = `(read -r _ <&3; exec "$@" <"$0" 3<&-) >/dev/null 2>&1 & echo $!`

// PeakKiB runs the process once, untimed, and returns the peak resident size of it or its largest child.
//
// Linux counts toward ru_maxrss the memory that a process had before exec, which for a child of ours is all of ours.
// So a small shell forks the process and leaves it for us to adopt.
func (p Process) PeakKiB() (int64, error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	defer func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) }()
	gate, release, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer gate.Close()
	shell := exec.Command("/bin/sh", append([]string{"-c", orphanScript, p.Stdin}, p.Argv...)...)
	shell.Dir, shell.Env, shell.ExtraFiles = p.Dir, p.Env, []*os.File{gate}
	printed, err := shell.Output()
	_ = release.Close()
	if err != nil {
		return 0, err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(printed)))
	if err != nil {
		return 0, err
	}
	orphan, err := os.FindProcess(pid)
	if err != nil {
		return 0, err
	}
	watchdog := time.AfterFunc(patience+p.ExtraTime, func() { _ = orphan.Kill() })
	state, err := orphan.Wait()
	if !watchdog.Stop() {
		return 0, fmt.Errorf("%s gave no answer in %v", p.Argv[0], patience+p.ExtraTime)
	}
	if err != nil {
		return 0, err
	}
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss), nil //nolint:unconvert // 32 bits on some systems
}

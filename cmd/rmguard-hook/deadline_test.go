package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rmguard/cmd/internal/host"
)

// The test starts itself again as a hook whose analysis spins on the only processor.
func TestAnalysisThatNeverEndsIsRefused(t *testing.T) {
	if os.Getenv("RMGUARD_TEST_SPINS") != "" {
		guard.Machine, deadline = host.Machine(), time.Now().Add(50*time.Millisecond)
		startTimer()
		for time.Since(deadline) < time.Minute {
		}
		return
	}
	home := t.TempDir()
	hook := exec.Command(os.Args[0], "-test.run", t.Name())
	hook.Env = []string{"RMGUARD_TEST_SPINS=1", "GOMAXPROCS=1", "HOME=" + home, "USERPROFILE=" + home, "RMGUARD_HOME=" + home}
	if out, _ := hook.CombinedOutput(); hook.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "[internal-error]") {
		t.Errorf("exit code %d: %s", hook.ProcessState.ExitCode(), out)
	}
}

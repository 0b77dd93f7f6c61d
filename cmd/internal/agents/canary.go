package agents

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// canaryCommand does nothing, and the hook always refuses it with canaryRefusal.
const (
	canaryCommand = "rmguard-canary"
	canaryRefusal = "rmguard: [self-protection]"
)

// answer is what a launch of the hook gave back. The code is -1 if it did not start or was killed.
type answer struct {
	code           int
	stdout, stderr string
}

// launch runs the registered command as the agent would, before a shell command.
func (a *Agent) launch(h Host, r *registration, command string) answer {
	deadline, cancel := context.WithTimeout(context.Background(), timeoutSeconds*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	hook := exec.CommandContext(deadline, r.argv[0], r.argv[1:]...)
	hook.Dir, hook.WaitDelay = h.Work, time.Second
	hook.Stdin = strings.NewReader(strings.NewReplacer("$CWD", compact(h.Work), "$COMMAND", compact(command)).Replace(a.payload))
	hook.Stdout, hook.Stderr = &stdout, &stderr
	if err := hook.Run(); hook.ProcessState.ExitCode() < 0 {
		return answer{code: -1, stderr: err.Error()}
	}
	return answer{hook.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (a *Agent) canary(h Host, r *registration) []Finding {
	got := a.launch(h, r, canaryCommand)
	if got.code == 2 && strings.Contains(got.stderr, canaryRefusal) {
		return nil
	}
	return []Finding{{
		ID: "canary-failed", Severity: Problem, Fix: "rmguard install " + a.Name, Fixable: true,
		Message: fmt.Sprintf("launched as %s does, the hook did not refuse a test command (exit code %d, output %.200q)",
			a.Title, got.code, strings.TrimSpace(got.stderr+got.stdout)),
	}}
}

package agents

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/mod/semver"
)

const versionPatience = 20 * time.Second

var versionNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d+)\.\d+(\.\d+)?(-[\w.]+)?`)
})

// version asks the agent's program. It is "" if there is none on the PATH, or it does not say.
func (a *Agent) version(h Host) (version string, found []Finding) {
	program := firstProgram(a.programs...)
	if program == "" {
		return "", nil
	}
	deadline, cancel := context.WithTimeout(context.Background(), versionPatience)
	defer cancel()
	ask := exec.CommandContext(deadline, program, "--version")
	ask.Dir, ask.WaitDelay = h.Home, time.Second
	said, err := ask.Output()
	match := versionNumber().FindStringSubmatch(string(said))
	if err != nil || match == nil {
		return "", nil
	}
	if major, _ := strconv.Atoi(match[1]); len(a.majors) > 0 && !slices.Contains(a.majors, major) {
		found = append(found, Finding{
			ID: "unseen-version", Severity: Warning,
			Message: fmt.Sprintf("%s %s is a major version that this rmguard has not seen, and may not run its hook", a.Title, match[0]),
			Fix:     "rmguard update; meanwhile, ask the agent to run " + canaryCommand + ", which must be refused",
		})
	}
	if a.oldest != "" && semver.Compare("v"+match[0], "v"+a.oldest) < 0 {
		found = append(found, Finding{
			ID: "old-agent", Severity: Problem, Fix: "update " + a.Title + " to " + a.oldest + " or later",
			Message: a.Title + " " + match[0] + " runs no hooks",
		})
	}
	return match[0], found
}

// withVersion notes what the agent's version means for its entries.
func (a *Agent) withVersion(h Host, version string) Host {
	h.noFailureEvent = a.failureSince != "" && version != "" && semver.Compare("v"+version, "v"+a.failureSince) < 0
	return h
}

package consent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/atomicfile"
	"rmguard/hook/statefile"
)

// AllowanceLife is how long the agent has to use an allowance.
const AllowanceLife = 10 * time.Minute

// How soon a second firing of the hook must follow the first to count as the same call. Without any id, only time
// tells it from a second run, which needs a turn of the model.
const (
	echoWithID    = 10 * time.Second
	echoWithoutID = 2 * time.Second
)

func allowanceDir(dir string) string { return filepath.Join(dir, "allowed") }

// Grant lets a refused call through once, or another with the same effects. If the refusal has a Session, the allowance
// is for that session alone.
func Grant(dir string, r Refusal, now time.Time) error {
	if dir == "" {
		return errNoFolder
	}
	dropExpired(allowanceDir(dir), now)
	return atomicfile.Write(filepath.Join(allowanceDir(dir), r.Code()), r.record(now).encode(), 0o600)
}

func dropExpired(dir string, now time.Time) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > AllowanceLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// redeemAny uses up the first allowance that isForIt is true of.
func redeemAny(dir string, isForIt func(Refusal) bool, callID string, now time.Time) bool {
	return slices.ContainsFunc(filesIn(allowanceDir(dir)), func(path string) bool { return redeem(path, isForIt, callID, now) })
}

func filesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") { // a draft
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// redeem claims the allowance in a file. callID is the agent's id for the tool call, or "". The hook may fire twice for
// one call, with the same id or with one missing; two different ids are two calls.
//
// Each firing appends a claim to the file, and the order of the claims decides, so racing hooks agree without a lock
// that a killed one could leave behind.
func redeem(path string, isForIt func(Refusal) bool, callID string, now time.Time) bool {
	data, err := statefile.Read(path, maxFileBytes)
	if err != nil {
		return false
	}
	claim := record{now, []string{callID}}.encode()
	if !lastClaimWins(append(data, claim...), isForIt, now) {
		return false
	}
	end, err := statefile.Append(path, claim)
	if err != nil {
		return false
	}
	data, err = statefile.Read(path, int(end))
	return err == nil && len(data) == int(end) && lastClaimWins(data, isForIt, now)
}

// lastClaimWins reports whether an allowance is for the call and alive, and its last claim is the first one or the first echo.
func lastClaimWins(file []byte, isForIt func(Refusal) bool, now time.Time) bool {
	all := lines(file)
	if len(all) < 2 {
		return false
	}
	grant, err := decode(all[0], requestFields)
	if err != nil || !grant.within(AllowanceLife, now) || !isForIt(refusalOf(grant)) {
		return false
	}
	first, err := decode(all[1], 1)
	if err != nil {
		return false
	}
	later := all[2:]
	for i, line := range later {
		if claim, err := decode(line, 1); err == nil && echoes(first, claim) {
			return i == len(later)-1
		}
	}
	return len(later) == 0
}

func echoes(first, second record) bool {
	a, b := first.fields[0], second.fields[0]
	if a == "" && b == "" {
		return first.within(echoWithoutID, second.time)
	}
	return (a == b || a == "" || b == "") && first.within(echoWithID, second.time)
}

// running holds the refused commands that were let through or put to the person, as they were spelled.
func running(dir string) statefile.Ring { return ring(dir, "running", 64<<10) }

// InUse returns the refused requests that the hook has not stopped in the last AllowanceLife, and so may be running.
func InUse(dir string, now time.Time) (requests []Request) {
	if dir == "" {
		return nil
	}
	for _, path := range filesIn(allowanceDir(dir)) {
		data, _ := statefile.Read(path, maxFileBytes)
		if all := lines(data); len(all) > 1 {
			grant, badGrant := decode(all[0], requestFields)
			claim, badClaim := decode(all[1], 1)
			if badGrant == nil && badClaim == nil && claim.within(AllowanceLife, now) {
				requests = append(requests, refusalOf(grant).Request)
			}
		}
	}
	records, _ := readRing(running(dir), requestFields)
	for _, r := range records {
		if request := refusalOf(r).Request; r.within(AllowanceLife, now) && !slices.Contains(requests, request) {
			requests = append(requests, request)
		}
	}
	return requests
}

package override

import (
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/internal/statefile"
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

// Grant lets a request through once.
func Grant(dir string, r Request, now time.Time) error {
	if dir == "" {
		return errNoFolder
	}
	dropExpired(allowanceDir(dir), now)
	return statefile.Replace(filepath.Join(allowanceDir(dir), r.code()), r.record(now).encode(), 0o600)
}

func dropExpired(dir string, now time.Time) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > AllowanceLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Redeem uses up the allowance for a request, and reports whether there was one. callID is the agent's id for the tool
// call, or "". The hook may fire twice for one call, with the same id or with one missing; two different ids are two calls.
//
// Each firing appends a claim to the allowance's file, and the order of the claims decides, so racing hooks agree
// without a lock that a killed one could leave behind.
func Redeem(dir string, r Request, callID string, now time.Time) bool {
	if dir == "" {
		return false
	}
	path := filepath.Join(allowanceDir(dir), r.code())
	data, err := statefile.Read(path, maxFileBytes)
	if err != nil {
		return false
	}
	claim := record{now, []string{callID}}.encode()
	if !lastClaimWins(append(data, claim...), r, now) {
		return false
	}
	end, err := statefile.Append(path, claim)
	if err != nil {
		return false
	}
	data, err = statefile.Read(path, int(end))
	return err == nil && len(data) == int(end) && lastClaimWins(data, r, now)
}

// lastClaimWins reports whether an allowance is for r and alive, and its last claim is the first one or the first echo.
func lastClaimWins(file []byte, r Request, now time.Time) bool {
	all := lines(file)
	if len(all) < 2 {
		return false
	}
	grant, err := decode(all[0], requestFields)
	if err != nil || !grant.within(AllowanceLife, now) {
		return false
	}
	if granted := requestOf(grant); granted.Command != r.Command || granted.Cwd != r.Cwd || granted.Dialect != r.Dialect {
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

// InUse returns the allowed requests that the hook has let through in the last AllowanceLife, and so may be running.
func InUse(dir string, now time.Time) (requests []Request) {
	if dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(allowanceDir(dir))
	for _, entry := range entries {
		data, _ := statefile.Read(filepath.Join(allowanceDir(dir), entry.Name()), maxFileBytes)
		if all := lines(data); len(all) > 1 {
			grant, badGrant := decode(all[0], requestFields)
			claim, badClaim := decode(all[1], 1)
			if badGrant == nil && badClaim == nil && claim.within(AllowanceLife, now) {
				requests = append(requests, requestOf(grant))
			}
		}
	}
	return requests
}

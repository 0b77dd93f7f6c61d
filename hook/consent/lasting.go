package consent

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/atomicfile"
	"rmguard/hook/rule"
	"rmguard/hook/statefile"
	"rmguard/shells/paths"
)

func lastingDir(dir string) string { return filepath.Join(dir, "always") }

// Folder is where a lasting allowance for the refusal holds.
func (r Refusal) Folder() string { return cmp.Or(r.Workspace, r.Cwd) }

// MayLast reports whether a refusal can be allowed for good.
func (r Refusal) MayLast() bool {
	return len(r.acts) > 0 && r.Folder() != "" && r.Rule != rule.SelfProtection && !isError(r.Rule)
}

// GrantAlways lets the effects of a refused call through from now on, for any agent that works in its folder.
func GrantAlways(dir string, r Refusal, now time.Time) error {
	if dir == "" {
		return errNoFolder
	}
	if !r.MayLast() {
		return errors.New("that refusal can only be allowed once")
	}
	return atomicfile.Write(filepath.Join(lastingDir(dir), r.Code()), r.record(now).encode(), 0o600)
}

// Lasting returns the lasting allowances, oldest first, each with the time at which it was granted.
func Lasting(dir string) (granted []Refusal) {
	if dir == "" {
		return nil
	}
	for _, path := range filesIn(lastingDir(dir)) {
		data, _ := statefile.Read(path, maxFileBytes)
		for _, line := range lines(data) {
			if stored, err := decode(line, requestFields); err == nil && refusalOf(stored).MayLast() {
				granted = append(granted, refusalOf(stored))
			}
		}
	}
	slices.SortStableFunc(granted, func(a, b Refusal) int { return a.Time.Compare(b.Time) })
	return granted
}

// Revoke ends the lasting allowance with a code, and returns it.
func Revoke(dir, code string) (Refusal, error) {
	for _, r := range Lasting(dir) {
		if strings.EqualFold(r.Code(), code) {
			return r, os.Remove(filepath.Join(lastingDir(dir), r.Code()))
		}
	}
	return Refusal{}, fmt.Errorf("code %q: no lasting allowance has it; `rmguard allow --list` shows them", code)
}

// notLasting returns the needs that no lasting allowance meets. A wildcard or search is met whatever it matches now.
func notLasting(system paths.OS, dir string, r Request, needs []need) []need {
	for _, granted := range Lasting(dir) {
		if !system.Within(r.Cwd, granted.Folder()) && !system.Within(r.Workspace, granted.Folder()) {
			continue
		}
		if granted.covers(system, needs) {
			return nil
		}
		needs = slices.DeleteFunc(slices.Clone(needs), func(n need) bool {
			return granted.meets(system, n) || slices.Contains(granted.acts, n.search)
		})
	}
	return needs
}

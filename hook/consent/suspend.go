package consent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/atomicfile"
	"rmguard/hook/statefile"
)

// MaxSuspension keeps a forgotten suspension from leaving the guard off for good.
const MaxSuspension = 24 * time.Hour

func suspensionFile(dir string) string { return filepath.Join(dir, "suspended") }

// SuspendedUntil reports whether the guard is suspended, and when that ends. dir is rmguard's folder.
func SuspendedUntil(dir string, now time.Time) (time.Time, bool) {
	if dir == "" {
		return time.Time{}, false
	}
	data, _ := statefile.Read(suspensionFile(dir), 256)
	for _, line := range lines(data) {
		if r, err := decode(line, 1); err == nil {
			if span, err := time.ParseDuration(r.fields[0]); err == nil && span <= MaxSuspension && r.within(span, now) {
				return r.time.Add(span), true
			}
		}
	}
	return time.Time{}, false
}

// Suspend switches the guard off from now for span, in place of any earlier suspension.
func Suspend(dir string, span time.Duration, now time.Time) error {
	if dir == "" {
		return errNoFolder
	}
	if span <= 0 || span > MaxSuspension {
		return errors.New("a suspension must be longer than 0 and at most 24h")
	}
	return atomicfile.Write(suspensionFile(dir), record{now, []string{span.String()}}.encode(), 0o600)
}

// Resume ends a suspension, if there is one.
func Resume(dir string) error {
	if dir == "" {
		return errNoFolder
	}
	if err := os.Remove(suspensionFile(dir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

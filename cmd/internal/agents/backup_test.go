package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABackupWithATokenIsSealed(t *testing.T) {
	const original = `{"env": {"API_TOKEN": "made-up"}, "hooks": { }}` // whose spacing only a backup gives back
	for _, isFromEarlierRelease := range []bool{false, true} {
		h := newHost(t)
		write(t, claude.path(h), original)
		mustInstall(t, h, &claude)
		if isFromEarlierRelease {
			m, err := readManifest(h.Dir)
			must(t, err)
			tracked := m.Files[claude.path(h)]
			plain := filepath.Join(h.Dir, "backups", tracked.Backup)
			must(t, os.Remove(plain+sealedEnding))
			write(t, plain, original)
			tracked.Key = nil
			m.Files[claude.path(h)] = tracked
			must(t, m.write(h.Dir))
			mustInstall(t, h, &claude)
		}
		backups, _ := filepath.Glob(filepath.Join(h.Dir, "backups", "*"))
		if len(backups) != 1 || strings.Contains(read(t, backups[0]), "made-up") {
			t.Errorf("backups: %q", backups)
		}
		if uninstall(t, h, &claude); read(t, claude.path(h)) != original {
			t.Errorf("after uninstall: %s", read(t, claude.path(h)))
		}
	}
}

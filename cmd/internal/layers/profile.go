package layers

import (
	"path/filepath"
	"strings"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/settings"
	"rmguard/cmd/internal/host"
	"rmguard/hook/config"
)

func profileFile(h agents.Host) placed {
	return placed{Layer: Profile, Path: filepath.Join(h.Dir, config.UserFile)}
}

func isStrict() (bool, error) {
	loaded, err := config.Load(host.Machine(), "")
	return loaded.Profile == config.Strict, err
}

func (s *session) setProfile(dryRun bool) error {
	file := profileFile(s.host)
	if strict, err := isStrict(); strict || err != nil {
		return err
	}
	if dryRun {
		s.note("%s would get profile = %q", file.Path, config.Strict)
		return nil
	}
	before, err := settings.Read(file.Path)
	if err == nil {
		err = s.record.keep(file, before)
	}
	if err == nil {
		err = config.Set(host.Machine(), "profile", string(config.Strict))
	}
	if err != nil {
		return err
	}
	after, err := settings.Read(file.Path)
	s.result.Changes = append(s.result.Changes, agents.Change{Before: before, After: after})
	return err
}

// withoutProfile goes back to the default. It is only used where install made the profile strict.
func withoutProfile(text string) (kept string) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark)) != `profile = "strict"` {
			kept += strings.Replace(line, `profile = "strict"`, `profile = "standard"`, 1)
		}
	}
	return kept
}

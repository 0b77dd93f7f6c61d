package plan

import (
	"cmp"
	"strings"
	"testing"

	"rmguard/hook/agent"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
	"rmguard/testdata/testkit"
)

const (
	home      = "/home/dev"
	workspace = home + "/code/app"
)

// setting is the cases' world on an in-memory disk, with some more in it.
type setting struct {
	config string
	files  map[string]string // from the workspace, or with ~/ from the home
	links  map[string]string
	env    map[string]string
}

func at(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~"); inHome {
		return home + rest
	} else if strings.HasPrefix(name, "/") || name == "" {
		return name
	}
	return workspace + "/" + name
}

func (s setting) disk() *memdisk.Disk {
	disk := testkit.MemoryWorld(paths.Linux)
	if s.config != "" {
		disk.Write(home+"/.rmguard/config.toml", s.config)
	}
	for name, text := range s.files {
		disk.Write(at(name), text)
	}
	for name, target := range s.links {
		disk.Link(at(name), at(target))
	}
	for name, value := range s.env {
		disk.Setenv(name, value)
	}
	return disk
}

// decide takes a command, or a file tool's change.
func (s setting) decide(call any) *Plan {
	action := agent.Action{Cwd: workspace}
	if change, isTool := call.(agent.FileChange); isTool {
		action.Files = []agent.FileChange{change}
	} else {
		action.Command = call.(string)
	}
	return Decide(s.disk(), action)
}

func (s setting) refuses(t *testing.T, id rule.ID, calls ...any) {
	t.Helper()
	for _, call := range calls {
		if refused := cmp.Or(s.decide(call).Refused(), &Finding{Refusal: &rule.Refusal{}}); refused.Refusal.Rule != id {
			t.Errorf("%+v: want %s, got %+v", call, id, *refused.Refusal)
		}
	}
}

func (s setting) passes(t *testing.T, calls ...any) {
	t.Helper()
	for _, call := range calls {
		if refused := s.decide(call).Refused(); refused != nil {
			t.Errorf("%+v: want a pass, got %+v", call, *refused.Refusal)
		}
	}
}

func write(name, text string) agent.FileChange {
	return agent.FileChange{Kind: agent.Write, Path: at(name), Content: text}
}

func edit(name, old, with string) agent.FileChange {
	return agent.FileChange{Kind: agent.Edit, Path: at(name), Edits: []agent.Replacement{{Old: old, New: with}}}
}

func remove(name string) agent.FileChange {
	return agent.FileChange{Kind: agent.Delete, Path: at(name)}
}

func move(from, to string) agent.FileChange {
	return agent.FileChange{Kind: agent.Move, Path: at(from), To: at(to)}
}

package agents

import "rmguard/cmd/internal/agents/settings"

// Launch is how an agent starts the hook for a shell command.
type Launch struct {
	Agent   string
	After   bool // once the command has run
	Argv    []string
	Payload func(command, cwd string) []byte
}

// Launches lists those of each agent that has working entries. The time of a plugin's own code is not in them.
func Launches(h Host) (all []Launch) {
	for _, a := range All() {
		file, _ := settings.Read(a.path(h))
		r, _ := a.registry.read(h, file.Text)
		if r == nil || !r.current && !r.outdated {
			continue
		}
		for _, p := range a.launchers(h, r) {
			if p.role != shellRole && p.role != afterRole {
				continue
			}
			payload := func(command, cwd string) []byte {
				return []byte(a.payloadFor(probe{place: p, dir: cwd, subject: command}))
			}
			all = append(all, Launch{Agent: a.Name, After: p.role == afterRole, Argv: p.argv, Payload: payload})
		}
	}
	return all
}

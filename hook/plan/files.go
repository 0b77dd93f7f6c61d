package plan

import (
	"cmp"

	"rmguard/hook/agent"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// addFiles turns a file tool's changes into the effects that the same write, move or delete has in a shell.
func (p *Plan) addFiles(changes []agent.FileChange, script string) {
	for i := range changes {
		change := &changes[i]
		add := func(effect shells.Effect) {
			effect.Source, effect.Script = change.Kind.String()+" "+cmp.Or(change.Typed, change.Path), script
			p.Findings = append(p.Findings, Finding{Effect: &effect, change: change})
			if effect.Target.Path != "" && !p.Reach.Unread {
				p.Reach.Writes = append(p.Reach.Writes, effect.Target.Path)
			}
		}
		switch change.Kind {
		case agent.Write, agent.Edit:
			add(shells.Effect{Kind: shells.Overwrite, Target: p.target(change.Path, true), Edits: change.Kind == agent.Edit})
		case agent.Delete:
			target := p.target(change.Path, false)
			add(shells.Effect{Kind: shells.Delete, Target: target, Recursive: target.Kind == paths.Dir})
		case agent.Move:
			from, to := p.target(change.Path, false), p.target(change.To, true)
			add(shells.Effect{Kind: shells.Overwrite, Target: to, From: from.Path})
			if len(change.Edits) > 0 || change.Partial { // what arrives is not what left
				add(shells.Effect{Kind: shells.Overwrite, Target: from, Edits: true})
			}
			add(shells.Effect{Kind: shells.Move, Target: from, Destination: to.Path, Recursive: true})
		}
	}
}

func (p *Plan) target(path string, follow bool) shells.Target {
	if path == "" {
		return shells.Target{Note: "its path cannot be worked out"}
	}
	place := paths.Resolve(p.Machine, path, path, follow)
	return shells.Target{Path: place.Path, Kind: place.Kind}
}

package checkpoint

import (
	"errors"
	"path"
	"strings"
	"time"
)

// maxRepositories bounds the runs of git status. All that lies in a further repository counts as uncommitted.
const maxRepositories = 16

// Standing says whether git holds a path's content.
type Standing uint8

// The standings.
const (
	Dirty Standing = iota // changed, staged, untracked, or in no repository
	Ignored
	Clean
)

// Uncommitted is git's status. A folder's standing holds for all below it that has none, and each repository's top is
// Clean.
type Uncommitted map[string]Standing

// Of returns the standing of a path.
func (u Uncommitted) Of(relative string) Standing {
	for ; ; relative = path.Dir(relative) {
		if standing, found := u[relative]; found || relative == "." {
			return standing
		}
	}
}

const statusName = "status"

// status is an Uncommitted as it is kept. Its Generation is 0 if git did not answer in full.
type status struct {
	Generation int
	// Paths lists the paths of each Standing.
	Paths [][]string
}

// keptStatus returns git's last status, or nil, and the generation that it is true of.
func (p *Project) keptStatus() (Uncommitted, int) {
	kept, err := Load[status](p.File(statusName))
	if err != nil {
		return nil, 0
	}
	u := Uncommitted{}
	for standing, paths := range kept.Paths {
		for _, path := range paths {
			u[path] = Standing(standing)
		}
	}
	return u, kept.Generation
}

// Uncommitted returns git's status as of the last checkpoint. Git is asked only if something was touched since it last
// answered. Where it gives no answer in time, everything is Dirty.
func (p *Project) Uncommitted(deadline time.Time) Uncommitted {
	if p.status == nil || p.statusAt != p.Generation {
		p.status, p.statusAt = p.keptStatus()
	}
	if p.status != nil && p.statusAt == p.Generation {
		return p.status
	}
	hasEarlier, answered := p.status != nil, true
	p.status, p.statusAt = Uncommitted{".": Dirty}, p.Generation
	for i, top := range p.Repositories {
		p.status[top] = Dirty
		if i < maxRepositories {
			err := p.readStatus(top, deadline)
			answered = answered && !errors.Is(err, ErrNoAnswer)
		}
	}
	kept := status{Paths: make([][]string, Clean+1)}
	if answered {
		kept.Generation = p.Generation
	}
	if answered || !hasEarlier {
		for path, standing := range p.status {
			kept.Paths[standing] = append(kept.Paths[standing], path)
		}
		_ = Save(p.File(statusName), kept) // git can be asked again
	}
	return p.status
}

func (p *Project) readStatus(top string, deadline time.Time) error {
	output, err := p.Git.Ask(p.Native(top), deadline, "",
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	p.status[top] = Clean
	for line := range strings.SplitSeq(output, "\x00") {
		if len(line) <= len("XY ") {
			continue
		}
		standing := Dirty
		if line[0] == '!' {
			standing = Ignored
		}
		p.status[path.Join(top, line[len("XY "):])] = standing
	}
	return nil
}

// Package packs refuses what destroys databases, clusters and cloud resources. Its rules are TOML files that match a
// program's resolved arguments, and none is parsed until that program is judged.
package packs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
)

// Set is the packs in force: the enabled built-in ones, and every pack in the user's folder. It is not safe for
// concurrent use.
type Set struct {
	enabled []string
	builtin map[string]*Pack
	own     ownFolder
}

// Load reads nothing yet. enabled holds pack names, group names or "all". userDir is the folder of the user's own
// packs, which need no enabling; it may be missing, or "".
func Load(enabled []string, userDir string) *Set {
	return &Set{enabled: enabled, own: ownFolder{dir: userDir}}
}

// Enabled reports whether a built-in pack is in force.
func (s *Set) Enabled(pack string) bool {
	return slices.ContainsFunc(s.enabled, func(name string) bool {
		name = strings.ToLower(name)
		return name == all || name == pack || hasWord(groupMembers(name), pack)
	})
}

// Covers reports whether Judge can have anything to say about a program.
func (s *Set) Covers(program string) bool {
	for name := range strings.FieldsSeq(packsFor(program)) {
		if s.Enabled(name) {
			return true
		}
	}
	own, err := s.own.packsFor(program)
	return len(own) > 0 || err != nil
}

// Judge returns the first rule that refuses the call, or nil. The error is a broken pack of the user's that mentions
// the program.
func (s *Set) Judge(call *shells.Invocation, host Host) (*rule.Refusal, error) {
	for ; call != nil; call = launched(call) {
		if refusal, err := s.judge(call, host); refusal != nil || err != nil {
			return refusal, err
		}
	}
	return nil, nil
}

func (s *Set) judge(call *shells.Invocation, host Host) (*rule.Refusal, error) {
	for name := range strings.FieldsSeq(packsFor(call.Program)) {
		if !s.Enabled(name) {
			continue
		}
		if s.builtin[name] == nil {
			p, err := Builtin(name)
			if err != nil {
				return nil, err
			}
			if s.builtin == nil {
				s.builtin = map[string]*Pack{}
			}
			s.builtin[name] = p
		}
		if refusal := s.builtin[name].judge(call, host); refusal != nil {
			return refusal, nil
		}
	}
	own, err := s.own.packsFor(call.Program)
	for _, p := range own {
		if refusal := p.judge(call, host); refusal != nil {
			return refusal, nil
		}
	}
	return nil, err
}

// Own returns those of the user's packs that can be read, and what is wrong with the others.
func (s *Set) Own() ([]*Pack, error) { return s.own.all() }

// Check reports enabled names that mean nothing, and the user's packs that are broken.
func (s *Set) Check() error {
	_, err := s.Own()
	for _, name := range s.enabled {
		if Expand(name) == nil && !s.own.has(name) {
			err = errors.Join(err, fmt.Errorf("there is no pack or group named %q: `rmguard packs list` shows them", name))
		}
	}
	return err
}

package policy

import (
	"bytes"
	"strings"

	"rmguard/shells/paths"
)

const (
	listedPlace   = "a place that the config protects"
	ownHome       = "the home folder"
	guardFolder   = "rmguard's own folder"
	agentSettings = "an agent's settings folder"
)

// describe says what a standard folder is, or "" if it is not protected.
func describe(role paths.Role) string {
	switch role {
	case paths.Personal, paths.Downloads:
		return "a personal folder"
	case paths.Settings:
		return "a folder of the user's settings"
	case paths.Keys:
		return "a folder of private keys"
	case paths.Homes:
		return "the parent of every home folder"
	case paths.System:
		return "a system folder"
	}
	return ""
}

// protectedPlace says why a path may not be removed: it is a protected place, or holds one.
func (p *Policy) protectedPlace(path string, kind paths.Kind) (what string, protected bool) {
	w := p.places()
	if p.os.IsRoot(path) {
		return "the root of the disk", true
	}
	if p.os.Same(path, w.home) {
		return ownHome, true
	}
	held := ""
	if p.holds(path, w.home) {
		held = w.home
	}
	for _, folder := range w.folders {
		switch {
		case describe(folder.Role) == "" || !p.holds(path, folder.Path):
		case p.os.Same(path, folder.Path):
			return describe(folder.Role), kind != paths.File
		case held == "" && p.m.Lstat(folder.Path).Kind != paths.Absent:
			held = folder.Path
		}
	}
	for _, agent := range w.agents {
		if p.os.Same(path, agent.path) {
			return agentSettings, true
		}
	}
	if held != "" {
		return "which holds " + p.os.Native(held), true
	}
	return p.protectedInside(path, kind)
}

// protectedInside covers what is protected for where it lies.
func (p *Policy) protectedInside(path string, kind paths.Kind) (what string, protected bool) {
	around, found := p.innermost(path)
	parent, isFolder := p.os.Parent(path), kind == paths.Dir || kind == paths.Hidden
	switch {
	case (kind == paths.File || kind == paths.Link) && (p.os.IsRoot(parent) && p.os == paths.Linux || found && around.Role == paths.System && p.os.Same(parent, around.Path)):
		return "a file of the system", p.m.Lstat(path).Kind != paths.Absent // unless the command itself makes it
	case found && around.Role == paths.Keys && p.isKey(path, kind, 3):
		return "a private key", true
	case found && around.Role == paths.Homes && !p.os.Same(around.Path, p.world.home) && len(path) > len(around.Path):
		user, inHome, _ := strings.Cut(path[len(around.Path)+1:], "/")
		if inHome == "" {
			return "the home folder of " + user, kind != paths.File && kind != paths.Link
		}
		if p.world.home != "" && kind != paths.Link {
			if what, protected = p.protectedPlace(p.os.Join(p.world.home, inHome), paths.Absent); protected {
				return what + " of " + user, true
			}
		}
	}
	isScratch := found && (around.Role == paths.Temp || around.Role == paths.Cache) && p.os.Same(path, around.Path)
	return "the root of a volume", isFolder && !isScratch && !p.isBelowWorkspace(path) && p.m.IsVolumeRoot(path)
}

func (p *Policy) isBelowWorkspace(path string) bool { return p.inWorkspace(p.os.Parent(path)) }

// maxKeySize is more than any private key takes.
const maxKeySize = 64 << 10

// isKey reports whether something in a folder of keys is a private key, or a folder with one in it.
func (p *Policy) isKey(path string, kind paths.Kind, depth int) bool {
	name := strings.ToLower(p.os.Base(path))
	switch kind {
	case paths.Dir:
		entries, _ := p.m.List(path, 1000)
		for _, entry := range entries {
			if depth > 0 && p.isKey(p.os.Join(path, entry.Name), entry.Kind, depth-1) {
				return true
			}
		}
		return false
	case paths.File, paths.Hidden:
		if strings.HasSuffix(name, ".pub") {
			return false
		}
		if strings.HasPrefix(name, "id_") || name == "secring.gpg" || name == "pubring.kbx" || hasSuffix(name, ".key .pem .ppk .p12 _rsa _ed25519 _ecdsa .keychain .keychain-db") {
			return true
		}
		contents, _ := p.m.ReadFile(path, maxKeySize)
		return bytes.Contains(contents, []byte("PRIVATE KEY-----"))
	}
	return false
}

func hasSuffix(name, suffixes string) bool {
	for suffix := range strings.SplitSeq(suffixes, " ") {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

// isHistory reports whether a path in a workspace is its .git, or something in there that commits are lost without.
func (p *Policy) isHistory(path, workspace string) bool {
	git := p.os.Join(workspace, ".git")
	if !p.os.Within(path, git) {
		return false
	}
	inside := strings.TrimPrefix(p.os.Fold(path)[len(p.os.Fold(git)):], "/")
	top, _, _ := strings.Cut(inside, "/")
	if strings.HasSuffix(inside, ".lock") || strings.HasPrefix(p.os.Base(path), "tmp_") || strings.HasPrefix(inside, "refs/original") || strings.HasPrefix(inside, "refs/remotes") {
		return false
	}
	return top == "" || top == "objects" || top == "refs" || top == "packed-refs" || top == "reftable"
}

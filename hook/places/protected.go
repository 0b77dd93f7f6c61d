package places

import (
	"bytes"
	"slices"
	"strings"

	"rmguard/shells/paths"
)

// What some places are called.
const (
	GuardFolder   = "rmguard's own folder"
	ownHome       = "the home folder"
	agentSettings = "an agent's settings folder"
)

// Describe says what a standard folder is, or "" if it is not protected.
func Describe(role paths.Role) string {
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

// Protected says why a path may not be removed: it is a protected place, or holds one.
func (p *Map) Protected(path string, kind paths.Kind) (what string, protected bool) {
	if p.os.IsRoot(path) {
		return "the root of the disk", true
	}
	if p.os.Same(path, p.Home()) {
		return ownHome, true
	}
	if p.IsOrdinary(path) {
		return "", false
	}
	held := ""
	if p.Holds(path, p.home) {
		held = p.home
	}
	for _, folder := range p.folders {
		switch {
		case !p.Holds(path, folder.Path) || Describe(folder.Role) == "":
		case p.os.Same(path, folder.Path):
			return Describe(folder.Role), kind != paths.File
		case held == "" && p.m.Lstat(folder.Path).Kind != paths.Absent:
			held = folder.Path
		}
	}
	if kind != paths.File && slices.ContainsFunc(p.agentFolders(), func(dir string) bool { return p.os.Same(path, dir) }) {
		return agentSettings, true
	}
	if held != "" {
		return "which holds " + p.os.Native(held), true
	}
	return p.protectedInside(path, kind)
}

// protectedInside covers what is protected for where it lies.
func (p *Map) protectedInside(path string, kind paths.Kind) (what string, protected bool) {
	around, found := p.Innermost(path)
	parent := p.os.Parent(path)
	inSystem := p.os.IsRoot(parent) && p.os == paths.Linux || found && around.Role == paths.System && p.os.Same(parent, around.Path)
	switch {
	case inSystem && (kind == paths.File || kind == paths.Link):
		return "a file of the system", p.m.Lstat(path).Kind != paths.Absent // unless the command itself makes it
	case found && around.Role == paths.Keys && p.holdsKey(path, kind, keyDepth):
		return "a private key", true
	case found && around.Role == paths.Homes && !p.os.Same(around.Path, p.home) && len(path) > len(around.Path):
		user, inHome, _ := strings.Cut(path[len(around.Path)+1:], "/")
		if inHome == "" {
			return "the home folder of " + user, kind != paths.File && kind != paths.Link
		}
		if p.home != "" && kind != paths.Link {
			if what, protected = p.Protected(p.os.Join(p.home, inHome), paths.Absent); protected {
				return what + " of " + user, true
			}
		}
	}
	isFolder := kind == paths.Dir || kind == paths.Hidden
	isScratch := found && isScratchRole(around.Role) && p.os.Same(path, around.Path)
	return "the root of a volume", isFolder && !isScratch && !p.InWorkspace(parent) && p.m.IsVolumeRoot(path)
}

const (
	maxKeySize  = 64 << 10 // more than any private key takes
	keyDepth    = 3
	keySuffixes = ".key .pem .ppk .p12 _rsa _ed25519 _ecdsa .keychain .keychain-db"
)

// IsKey reports whether a file is a private key in one of the folders for them.
func (p *Map) IsKey(path string) bool {
	return p.Lies(path, paths.Keys) && p.holdsKey(path, paths.File, 0)
}

// holdsKey reports whether something in a folder of keys is a private key, or a folder with one in it.
func (p *Map) holdsKey(path string, kind paths.Kind, depth int) bool {
	name := strings.ToLower(p.os.Base(path))
	switch kind {
	case paths.Dir:
		entries, _ := p.m.List(path, 1000)
		for _, entry := range entries {
			if depth > 0 && p.holdsKey(p.os.Join(path, entry.Name), entry.Kind, depth-1) {
				return true
			}
		}
		return false
	case paths.File, paths.Hidden:
		if strings.HasSuffix(name, ".pub") {
			return false
		}
		if strings.HasPrefix(name, "id_") || name == "secring.gpg" || name == "pubring.kbx" || hasSuffix(name, keySuffixes) {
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

// HistoryFolders are the names under which git, Jujutsu, Mercurial and Sapling keep a workspace's history.
var HistoryFolders = [...]string{".git", ".jj", ".hg", ".sl"}

// IsHistory reports whether a path in a workspace is one of those folders, or something in there that commits are lost
// without.
func (p *Map) IsHistory(path, workspace string) bool {
	if len(path) <= len(workspace) || !p.os.Within(path, workspace) {
		return false
	}
	relative := strings.TrimPrefix(p.os.Fold(path)[len(p.os.Fold(workspace)):], "/")
	folder, inside, _ := strings.Cut(relative, "/")
	top, below, _ := strings.Cut(inside, "/")
	name := p.os.Base(path)
	if strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") {
		return false
	}
	switch folder {
	case ".git":
		isCopy := strings.HasPrefix(inside, "refs/original") || strings.HasPrefix(inside, "refs/remotes")
		return !isCopy && slices.Contains([]string{"", "objects", "refs", "packed-refs", "reftable"}, top)
	case ".jj":
		isRebuilt := strings.HasPrefix(below, "index") || name == "lock"
		return !isRebuilt && slices.Contains([]string{"", "repo"}, top)
	case ".hg", ".sl":
		isLeftover := name == "lock" || strings.HasPrefix(below, "journal") || strings.HasPrefix(below, "undo")
		return !isLeftover && slices.Contains([]string{"", "store"}, top)
	}
	return false
}

// Place is something that may not be removed, and what it is.
type Place struct{ Path, What string }

// Vital lists the protected places at or below dir, whether or not they exist. With "" it lists them all.
func (p *Map) Vital(dir string) (vital []Place) {
	p.load().lookBeyondHome(dir)
	add := func(path, what string) {
		if path != "" && (dir == "" || p.os.Within(path, dir)) {
			vital = append(vital, Place{path, what})
		}
	}
	add(p.home, ownHome)
	for _, workspace := range p.workspaces {
		add(workspace, "the workspace")
	}
	add(p.guard, GuardFolder)
	for _, folder := range p.agentFolders() {
		add(folder, agentSettings)
	}
	for _, folder := range p.folders {
		if what := Describe(folder.Role); what != "" {
			add(folder.Path, what)
		}
	}
	return vital
}

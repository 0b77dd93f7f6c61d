package config

import (
	"errors"
	"slices"
	"strings"

	"rmguard/hook/wildcard"
	"rmguard/shells/paths"
)

// place turns an entry of allow into a canonical path with its links resolved.
func (d decoder) place(typed string) (string, error) {
	if wildcard.In(typed) {
		return "", errors.New("has a wildcard; name the folder, which covers everything in it")
	}
	return d.pattern(typed)
}

// pattern does the same for an entry of protect or read_only, as far as its first wildcard. An entry that could never
// match is an error, since the user would believe in a protection that is not there.
func (d decoder) pattern(typed string) (string, error) {
	switch {
	case strings.TrimSpace(typed) == "":
		return "", errors.New("is empty")
	case strings.ContainsFunc(typed, func(r rune) bool { return r < ' ' }):
		return "", errors.New("holds a control character; " + backslashHint)
	}
	if !strings.HasPrefix(typed, "/") {
		// Dotfiles and projects are shared between systems.
		typed = strings.ReplaceAll(typed, `\`, "/")
	}
	folder, rest := wildcard.Split(typed)
	if rest = strings.TrimRight(rest, "/"); slices.Contains(strings.Split(rest, "/"), "..") {
		return "", errors.New("has .. after a wildcard")
	}
	if folder == "" && !strings.Contains(rest, "/") {
		rest = "**/" + rest // as in .gitignore, *.pem is meant at every depth
	}
	if folder == "" && d.project == "" && strings.HasPrefix(rest, "**/") {
		return rest, nil
	}
	folder, err := d.resolve(folder)
	return d.machine.OS().Join(folder, rest), err
}

func (d decoder) resolve(typed string) (string, error) {
	path, err := expand(d.machine, typed)
	if err != nil {
		return "", err
	}
	path = paths.FromGitBash(d.machine, path)
	if d.project == "" && !d.machine.OS().IsAbs(path) {
		return "", errors.New("is not an absolute path on this system; start it with ~/, the root, or **/ for any folder")
	}
	return paths.Resolve(d.machine, d.project, path, true).Path, nil
}

// expand replaces a first name of ~, ~user, $NAME, ${NAME}, $env:NAME or %NAME%.
func expand(m paths.Machine, typed string) (string, error) {
	first, _, _ := strings.Cut(typed, "/")
	var folder string
	switch name := strings.TrimPrefix(strings.Trim(first, "${}%"), "env:"); {
	case first == "~":
		folder = m.Home()
	case strings.HasPrefix(first, "~"):
		folder = m.HomeOf(first[1:])
	case !strings.HasPrefix(first, "$") && !strings.HasPrefix(first, "%"):
		return typed, nil
	case name == "HOME" || strings.EqualFold(name, "USERPROFILE"):
		folder = m.Home()
	default:
		folder, _ = m.Getenv(name)
	}
	if folder == "" {
		return "", errors.New("starts with " + first + ", which is not set")
	}
	return folder + typed[len(first):], nil
}

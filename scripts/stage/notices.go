package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// linkedModules returns a line for each module in a target's programs: its path and its folder.
func linkedModules(t target) ([]string, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
	list := exec.Command("go", "list", "-deps", "-f", format, "./cmd/rmguard", "./cmd/rmguard-hook")
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+t.goos, "GOARCH="+t.goarch), os.Stderr
	out, err := list.Output()
	return strings.Split(strings.TrimSpace(string(out)), "\n"), err
}

// notices gathers the licences of the linked modules, which ask to be shipped with binaries.
func (r *release) notices() ([]file, error) {
	var modules []string
	for _, t := range targets {
		linked, err := linkedModules(t)
		if err != nil {
			return nil, err
		}
		modules = append(modules, linked...)
	}
	slices.Sort(modules)
	text := []byte("The Go standard library is under the same licence as golang.org/x/sys, below.\n")
	for _, line := range slices.Compact(modules) {
		module, dir, _ := strings.Cut(line, " ")
		licence, err := licenceIn(dir)
		if err != nil {
			return nil, fmt.Errorf("the licence of %s: %w", module, err)
		}
		text = fmt.Appendf(text, "\n== %s ==\n\n%s", module, licence)
	}
	return []file{{"THIRD_PARTY_LICENSES", text, 0o644}}, nil
}

func licenceIn(dir string) (text []byte, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := strings.ToUpper(entry.Name()); entry.Type().IsRegular() && (strings.HasPrefix(name, "LICEN") || strings.HasPrefix(name, "COPYING")) {
			part, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = append(text, part...)
		}
	}
	if err == nil && text == nil {
		err = os.ErrNotExist
	}
	return text, err
}

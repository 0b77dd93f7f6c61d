package packs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ownFolder is the user's own packs. A file is parsed only for a program that it mentions, so a broken one stops the
// commands that it was meant to guard, and no others.
type ownFolder struct {
	dir    string
	listed bool
	files  []ownFile
	err    error
}

type ownFile struct {
	path, text string
	pack       *Pack
	err        error
}

func (o *ownFolder) list() []ownFile {
	if o.listed || o.dir == "" {
		return o.files
	}
	o.listed = true
	entries, err := os.ReadDir(o.dir)
	if !errors.Is(err, fs.ErrNotExist) {
		o.err = err
	}
	for _, entry := range entries {
		// Editors' lock files and macOS's ._ companions start with a dot.
		if name := entry.Name(); name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".toml") {
			path := filepath.Join(o.dir, name)
			text, err := os.ReadFile(path)
			o.files = append(o.files, ownFile{path: path, text: string(text), err: err})
		}
	}
	return o.files
}

func (f *ownFile) parse() (*Pack, error) {
	if f.pack == nil && f.err == nil {
		f.pack, f.err = Parse(f.path, f.text)
	}
	return f.pack, f.err
}

// mentions looks where a program's name would stand even in a file that is broken, or in UTF-16.
func (f *ownFile) mentions(program string) bool {
	text := strings.ToLower(strings.ReplaceAll(f.text, "\x00", ""))
	for _, before := range [...]string{`"`, `'`, `/`} {
		for _, after := range [...]string{`"`, `'`, ` `, `.exe`} {
			if strings.Contains(text, before+program+after) {
				return true
			}
		}
	}
	return ownName(f.path) == program
}

func (o *ownFolder) packsFor(program string) (packs []*Pack, broken error) {
	if IsTextTool(program) {
		return nil, nil
	}
	for i := range o.list() {
		if !o.files[i].mentions(program) {
			continue
		}
		if p, err := o.files[i].parse(); err != nil {
			broken = err
		} else if p.program(program) != nil {
			packs = append(packs, p)
		}
	}
	return packs, broken
}

func (o *ownFolder) all() (packs []*Pack, broken error) {
	for i := range o.list() {
		if p, err := o.files[i].parse(); err != nil {
			broken = errors.Join(broken, err)
		} else {
			packs = append(packs, p)
		}
	}
	return packs, errors.Join(o.err, broken)
}

func (o *ownFolder) has(name string) bool {
	return slices.ContainsFunc(o.list(), func(f ownFile) bool { return ownName(f.path) == name })
}

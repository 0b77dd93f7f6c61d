package layers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents/settings"
)

const recordVersion = 1

// record is layers.json. It tells a layer that was never wanted from one that broke, and leads uninstall to files that
// the environment no longer points to.
type record struct {
	Version int      `json:"version"`
	Parts   []placed `json:"parts"`

	path string
}

// placed is a file that holds part of a layer.
type placed struct {
	Layer      Name   `json:"layer"`
	Agent      string `json:"agent,omitempty"`
	Path       string `json:"path"`
	Own        bool   `json:"own,omitempty"` // the whole file is ours
	MadeFile   bool   `json:"made_file,omitempty"`
	MadeFolder bool   `json:"made_folder,omitempty"`
}

func (p placed) is(other placed) bool { return p.Layer == other.Layer && p.Path == other.Path }

// readRecord starts afresh from a damaged file, since our lines in other files are marked.
func readRecord(dir string) (record, error) {
	file, err := settings.Read(filepath.Join(dir, "layers.json"))
	var r record
	if text, _ := (settings.JSON{}).Value(file.Text); json.Unmarshal([]byte(text), &r) != nil {
		r.Parts = nil
	}
	if r.Version > recordVersion {
		err = fmt.Errorf("%s has format version %d, and this rmguard knows only %d: update rmguard", file.Path, r.Version, recordVersion)
	}
	return record{recordVersion, r.Parts, file.Path}, err
}

func (r *record) has(p placed) bool { return slices.ContainsFunc(r.Parts, p.is) }

func (r *record) keep(p placed, before settings.File) error {
	if r.has(p) {
		return nil
	}
	_, err := os.Lstat(filepath.Dir(p.Path))
	p.MadeFile, p.MadeFolder = !before.Exists, err != nil
	if at := slices.IndexFunc(r.Parts, func(other placed) bool { return other.Path == p.Path }); at >= 0 {
		p.MadeFile, p.MadeFolder = r.Parts[at].MadeFile, r.Parts[at].MadeFolder // whichever layer leaves last clears up
	}
	r.Parts = append(r.Parts, p)
	return r.save()
}

func (r *record) drop(p placed) error {
	if !r.has(p) {
		return nil
	}
	if info, err := os.Lstat(filepath.Dir(p.Path)); p.MadeFolder && err == nil && info.IsDir() {
		_ = os.Remove(filepath.Dir(p.Path)) // stays if anything else is in it
	}
	r.Parts = slices.DeleteFunc(slices.Clone(r.Parts), p.is)
	return r.save()
}

func (r *record) save() error {
	if len(r.Parts) == 0 {
		return os.Remove(r.path)
	}
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return settings.Write(r.path, string(text)+"\n")
}

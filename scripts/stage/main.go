// Command stage writes the files of a release that GoReleaser cannot make by itself. .goreleaser.yaml runs it, from the
// top of the checkout.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/alecthomas/kong"
)

const (
	folder  = "bin/stage"
	summary = "A hook for AI coding agents that refuses what could not be taken back, and saves the rest"
)

type release struct {
	Version  string `required:"" help:"The release's tag, such as v1.2.3."`
	Location string `env:"LOCATION" help:"The URL or folder that holds the newest release's files."`
	Download string `env:"RELEASE_DOWNLOAD" help:"Where the installers fetch this release, if that is not the location, as for a pre-release."`
}

type target struct{ goos, goarch string }

func (t target) String() string { return t.goos + "_" + t.goarch }

var targets = []target{
	{"darwin", "amd64"}, {"darwin", "arm64"}, {"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

type file struct {
	name    string
	content []byte
	mode    fs.FileMode
}

func jsonFile[T any](name string, value T) file {
	text, _ := json.MarshalIndent(value, "", "  ") // Strings cannot fail.
	return file{name, append(text, '\n'), 0o644}
}

func main() {
	var r release
	command := kong.Parse(&r, kong.Name("stage"))
	command.FatalIfErrorf(r.write())
}

// Validate keeps out what would end the quotes around a stamped value, in the linker's flags, sh, PowerShell or Ruby.
func (r *release) Validate() error {
	if !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(r.Version) {
		return errors.New("the version must look like v1.2.3 or v1.2.3-rc.1")
	}
	if regexp.MustCompile(`['‘’‚‛"[:cntrl:]]|#[{$@]`).MatchString(r.Location + r.Download) {
		return errors.New("a location cannot hold a quote, a control character, or # before {, $ or @")
	}
	return nil
}

// number is the version as packages write it.
func (r *release) number() string { return r.Version[1:] }

func (r *release) write() error {
	files := r.npmManifests()
	for _, part := range []func() ([]file, error){r.installScripts, r.plugin, r.notices} {
		more, err := part()
		if err != nil {
			return err
		}
		files = append(files, more...)
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(folder, f.name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, f.content, f.mode)); err != nil {
			return err
		}
	}
	return nil
}

func (r *release) installScripts() (scripts []file, err error) {
	for _, name := range []string{"install.sh", "install.ps1"} {
		text, err := os.ReadFile(filepath.Join("scripts", name))
		if err != nil {
			return nil, err
		}
		blank := regexp.MustCompile(`stamped ?= ?''`).Find(text)
		if blank == nil {
			return nil, errors.New(name + " has no place for the location")
		}
		stamped := bytes.Replace(blank, []byte("''"), []byte("'"+cmp.Or(r.Download, r.Location)+"'"), 1)
		scripts = append(scripts, file{"loose/" + name, bytes.Replace(text, blank, stamped, 1), 0o755})
	}
	return scripts, nil
}

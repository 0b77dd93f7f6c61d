package agents

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	json "github.com/goccy/go-json"
	"github.com/gofrs/flock"

	"rmguard/cmd/internal/agents/settings"
)

const manifestVersion = 1

// manifest is install.json: what install put on this machine.
type manifest struct {
	Version  int                    `json:"version"`
	Release  string                 `json:"release"`
	Binaries map[string]string      `json:"binaries"` // SHA-256 by file name
	Files    map[string]trackedFile `json:"files"`    // by path

	Package      string `json:"package,omitempty"`       // the package manager's folder that the programs came from
	PackageStamp string `json:"package_stamp,omitempty"` // how that folder looked then

	OwnsFolder bool `json:"owns_folder,omitempty"` // the first install found rmguard's folder missing or empty
	OnPath     bool `json:"on_path,omitempty"`     // install added the programs to the account's PATH on Windows
}

// trackedFile is an agent's file that install changed.
type trackedFile struct {
	Agent  string `json:"agent"`
	Folder string `json:"folder"`           // the agent's settings folder at the time
	Shared bool   `json:"shared,omitempty"` // it is a project's, and stays when the user's own entries go
	Backup string `json:"backup,omitempty"` // a name in backups/; none if install made the file
	Key    []byte `json:"key,omitempty"`    // of a sealed backup
	// SHA256 is the file's hash while it differs from the backup by our changes alone.
	SHA256      string   `json:"sha256,omitempty"`
	MadeFolders []string `json:"made_folders,omitempty"` // deepest first
}

func manifestPath(dir string) string { return filepath.Join(dir, "install.json") }

var errNewerManifest = errors.New("a newer rmguard wrote it")

// readManifest returns an empty manifest along with any error.
func readManifest(dir string) (manifest, error) {
	empty := manifest{Version: manifestVersion, Binaries: map[string]string{}, Files: map[string]trackedFile{}}
	file, err := settings.Read(manifestPath(dir))
	if !file.Exists {
		return empty, err
	}
	text, _ := settings.JSON{}.Value(file.Text)
	var head struct{ Version int }
	if json.Unmarshal([]byte(text), &head) == nil && head.Version > manifestVersion {
		return empty, fmt.Errorf("%s has format version %d, and this rmguard knows only %d: %w", file.Path, head.Version, manifestVersion, errNewerManifest)
	}
	var m manifest
	if json.Unmarshal([]byte(text), &m) != nil || m.Version < 1 || m.Binaries == nil || m.Files == nil {
		return empty, fmt.Errorf("%s is damaged", file.Path)
	}
	return m, nil
}

// usableManifest starts afresh from a damaged manifest, since the agents' own files say what is installed.
func usableManifest(dir string) (manifest, error) {
	m, err := readManifest(dir)
	if errors.Is(err, errNewerManifest) {
		return m, err
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return put(settings.File{Path: manifestPath(dir), Text: string(text) + "\n", Exists: true})
}

// lock waits for any other install or uninstall. The system releases it if this one is killed.
func lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(dir, "install.lock"))
	if err := file.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", file.Path(), err)
	}
	return func() { _ = file.Unlock() }, nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

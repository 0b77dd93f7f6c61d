package release

import (
	"context"
	"os/exec"
	"path/filepath"

	json "github.com/goccy/go-json"
)

// Build is what `rmguard version --json` prints.
type Build struct {
	Version  string `json:"version"`
	OS       string `json:"os"`
	Arch     string `json:"arch"`
	Location string `json:"location"`
}

// VersionIn asks the rmguard in a folder for its version.
func VersionIn(ctx context.Context, dir string) (string, error) {
	out, err := exec.CommandContext(ctx, filepath.Join(dir, Program("rmguard")), "version", "--json").Output()
	if err != nil {
		return "", err
	}
	var build Build
	err = json.Unmarshal(out, &build)
	return build.Version, err
}

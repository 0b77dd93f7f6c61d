package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"rmguard/shells/paths"
)

// systemTool exists from macOS 15.
const systemTool = "/usr/bin/trash"

// fileManagerScript calls the file manager's API. Asking Finder would need a permission prompt, and Finder deletes
// outright on a volume that has no Trash.
const fileManagerScript = `ObjC.import("Foundation");
function run(argv) {
	const failure = $();
	if (!$.NSFileManager.defaultManager.trashItemAtURLResultingItemURLError($.NSURL.fileURLWithPath(argv[0]), null, failure))
		throw new Error(ObjC.unwrap(failure.localizedDescription));
}`

// Move puts path, which is absolute and has no link before its last name, in the Trash. It returns the trash that it
// used, in words that follow "moved to".
func Move(_ paths.Machine, path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	command := exec.Command("/usr/bin/osascript", "-l", "JavaScript", "-e", fileManagerScript, path)
	// The tool's manual does not say whether it follows a link.
	if _, err := os.Stat(systemTool); err == nil && info.Mode()&fs.ModeSymlink == 0 {
		command = exec.Command(systemTool, "-s", path)
	}
	if said, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w: %s", command.Path, err, strings.TrimSpace(string(said)))
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("the system left it where it was")
	}
	return "the Trash", nil
}

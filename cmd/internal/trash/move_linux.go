package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
)

// Move puts path, which is absolute and has no link before its last name, in the trash as the freedesktop.org
// specification lays it out. It returns the trash that it used, in words that follow "moved to".
func Move(m paths.Machine, path string) (string, error) {
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return "", err
	}
	home, err := homeCan(m)
	if err != nil {
		return "", err
	}
	home.dir = paths.Resolve(m, "/", home.dir, true).Path
	top := volumeTop(m, filepath.Dir(path))
	for _, c := range append(volumeCans(top), home) {
		if m.OS().Within(path, c.dir) || m.OS().Within(c.dir, path) {
			return "", errors.New("it holds the trash or lies in it; empty the trash in your file manager")
		}
	}
	if top != volumeTop(m, home.dir) {
		for _, other := range volumeCans(top) {
			if other.isPrivate() && other.put(path, os.Rename) == nil {
				return other.dir, nil
			}
		}
	}
	return "the trash", home.put(path, renameOrCopy)
}

// can is one trash folder. Paths in a volume's own trash are recorded from its top, so that it can be mounted elsewhere.
type can struct{ dir, top string }

func homeCan(m paths.Machine) (can, error) {
	data, _ := m.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		if m.Home() == "" {
			return can{}, errors.New("there is no home folder to hold the trash: set HOME")
		}
		data = filepath.Join(m.Home(), ".local", "share")
	}
	return can{dir: filepath.Join(data, "Trash")}, nil
}

func volumeTop(m paths.Machine, dir string) string {
	for dir != "/" && (m.Lstat(dir).Kind != paths.Dir || !m.IsVolumeRoot(dir)) {
		dir = filepath.Dir(dir)
	}
	return dir
}

func volumeCans(top string) []can {
	user := strconv.Itoa(os.Getuid())
	own := can{filepath.Join(top, ".Trash-"+user), top}
	shared := filepath.Join(top, ".Trash")
	if info, err := os.Lstat(shared); err == nil && info.IsDir() && info.Mode()&fs.ModeSticky != 0 {
		return []can{{filepath.Join(shared, user), top}, own}
	}
	return []can{own}
}

// isPrivate makes a volume's trash if need be, and rejects one that another user has put there.
func (c can) isPrivate() bool {
	if os.Mkdir(c.dir, 0o700) == nil {
		// In a container or an agent's sandbox, the top of the volume is often a repository.
		_ = os.WriteFile(filepath.Join(c.dir, ".gitignore"), []byte("*\n"), 0o600)
	}
	info, err := os.Lstat(c.dir)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}

func (c can) put(path string, move func(from, to string) error) error {
	record, place, err := c.reserve(path)
	if err != nil {
		return fmt.Errorf("the trash cannot be written: %w", err)
	}
	if err = move(path, place); err != nil {
		// A whole copy must stay listed: the original may be partly gone.
		if _, absent := os.Lstat(place); absent != nil {
			_ = os.Remove(record)
		}
	}
	return err
}

// reserve claims a name by making its record, which is how all programs that share a trash keep out of each other's way.
func (c can) reserve(path string) (record, place string, err error) {
	records, files := filepath.Join(c.dir, "info"), filepath.Join(c.dir, "files")
	if err := os.MkdirAll(records, 0o700); err != nil {
		return "", "", err
	}
	if err := os.MkdirAll(files, 0o700); err != nil {
		return "", "", err
	}
	recorded := path
	if c.top != "" {
		recorded = strings.TrimPrefix(strings.TrimPrefix(path, c.top), "/")
	}
	text := fmt.Sprintf("[Trash Info]\nPath=%s\nDeletionDate=%s\n",
		(&url.URL{Path: recorded}).EscapedPath(), time.Now().Format("2006-01-02T15:04:05"))

	const longestName = 200 // leaves room for a number and the suffix
	base := filepath.Base(path)
	if len(base) > longestName {
		base = strings.ToValidUTF8(base[:longestName], "_")
	}
	for name := base; ; name = base + "." + randomName() {
		record, place = filepath.Join(records, name+".trashinfo"), filepath.Join(files, name)
		if _, err := os.Lstat(place); err == nil {
			continue
		}
		if err := writeNew(record, []byte(text)); !errors.Is(err, fs.ErrExist) {
			return record, place, err
		}
	}
}

// renameOrCopy removes nothing on another volume until all of it is copied. The lower layers of a container's disk count
// as another volume too.
func renameOrCopy(from, to string) error {
	err := unix.Rename(from, to)
	if !errors.Is(err, unix.EXDEV) {
		return err
	}
	if said, err := exec.Command("cp", "-a", "--", from, to).CombinedOutput(); err != nil {
		_ = os.RemoveAll(to)
		return fmt.Errorf("copying to the trash on another volume: %w: %s", err, strings.TrimSpace(string(said)))
	}
	return os.RemoveAll(from)
}

package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rmguard/hook/atomicfile"
)

// File is a file's content when it was read.
type File struct {
	Path   string
	Text   string
	Exists bool
}

// Read reads a file that need not exist.
func Read(path string) (File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return File{Path: path}, fmt.Errorf("%s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path}, nil
	}
	return File{path, string(data), err == nil}, err
}

// Write replaces a file in one step. It writes through a symbolic link and keeps the mode; a new file is private.
func Write(path, text string) error {
	target, err := linkTarget(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only", target)
		}
	}
	atomicfile.Sweep(target)
	if err := atomicfile.Write(target, []byte(text), mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Delete undoes a Write that made the file, so a link to it stays.
func Delete(path string) error {
	target, err := linkTarget(path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}

// linkTarget follows links to the end, where the file itself may not exist yet.
func linkTarget(path string) (string, error) {
	for range 40 {
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // It is no link.
		}
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		if path = link; !filepath.IsAbs(link) {
			path = filepath.Join(dir, link)
		}
	}
	return "", fmt.Errorf("%s is a loop of links", path)
}

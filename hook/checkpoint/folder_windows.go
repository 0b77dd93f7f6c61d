package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"

	"rmguard/hook/turnstate"
)

// tree is the workspace. A listing on Windows brings each name's size and times with it, so every folder is listed,
// and no file is opened.
type tree struct{ root string }

var errNoFolder = errors.New("not a folder")

func openTree(root string) (*tree, sighting, error) {
	info, err := os.Lstat(root)
	if err != nil {
		return nil, sighting{}, err
	}
	if !info.IsDir() {
		return nil, sighting{}, errNoFolder
	}
	return &tree{root}, sight(info), nil
}

func (t *tree) close() {}

func sight(info fs.FileInfo) sighting {
	const placeholder = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
	attributes := info.Sys().(*syscall.Win32FileAttributeData).FileAttributes
	s := State{Kind: File, Mode: info.Mode().Perm(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed = turnstate.ChangeTime(info).UnixNano()
	switch {
	case attributes&placeholder != 0: // reading it would wait for a download
		s.Kind = Skipped
	case info.IsDir():
		s.Kind = Folder
	case info.Mode()&fs.ModeSymlink != 0:
		s.Kind = Link
	case attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		s.Kind = Junction
	}
	return sighting{State: s}
}

// openFolder is a folder whose names are being looked at.
type openFolder struct {
	file   *os.File
	listed map[string]fs.FileInfo
}

func (t *tree) open(relative string) (openFolder, error) {
	file, err := os.Open(filepath.Join(t.root, relative))
	return openFolder{file, map[string]fs.FileInfo{}}, err
}

func (f openFolder) close() { _ = f.file.Close() }

// names lists the folder, and stops once it has more than most.
func (f openFolder) names(most int) (names []string, err error) {
	infos, err := f.file.Readdir(most + 1)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	for _, info := range infos {
		f.listed[info.Name()] = info
		names = append(names, info.Name())
	}
	return names, err
}

func (f openFolder) look(name string) (sighting, error) {
	if info := f.listed[name]; info != nil {
		return sight(info), nil
	}
	info, err := os.Lstat(filepath.Join(f.file.Name(), name))
	if err != nil {
		return sighting{}, err
	}
	return sight(info), nil
}

// isGone reports whether opening a folder failed because no folder has that path any more.
func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoFolder) }

package scan

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

// walk scans a file, or what it knows in a folder. It follows no link below the root.
func (s *scanner) walk(typed string) error {
	system := s.Machine.OS()
	root := paths.Resolve(s.Machine, s.Cwd, typed, true).Path
	if root == "" {
		s.Errors = append(s.Errors, Note{typed, 0, "it is not a path"})
		return nil
	}
	return filepath.WalkDir(system.Native(root), func(native string, entry fs.DirEntry, err error) error {
		file := system.Clean(native)
		named := file == root
		switch {
		case err != nil:
			s.fail(file, err)
		case entry.IsDir() && !named && (s.isExcluded(file) || s.isForeign(file)):
			return filepath.SkipDir
		case entry.IsDir(), s.isExcluded(file), s.scanned[file]:
		case entry.Type().IsRegular():
			if extract := extractorOf(file, firstBytes(native), named); extract != nil {
				s.scanned[file] = true
				return s.scanFile(file, extract)
			}
			fallthrough
		default:
			if named {
				s.skip(Note{s.shown(file), 0, "neither its name nor a #! line says what kind of file it is"})
			}
		}
		return nil
	})
}

// isForeign reports whether a folder holds other people's code, or a tool's own files.
func (s *scanner) isForeign(dir string) bool {
	has := func(name string) bool { return s.Machine.Lstat(dir+"/"+name).Kind == paths.File }
	return slices.Contains([]string{".git", ".hg", ".svn", "node_modules", "vendor", ".yarn", ".tox", ".terraform"}, path.Base(dir)) ||
		has("CACHEDIR.TAG") || has("pyvenv.cfg") || has(".git") && s.isWorktree(dir)
}

// isWorktree tells another checkout of a repository, which would repeat its findings, from a submodule.
func (s *scanner) isWorktree(dir string) bool {
	pointer, _ := s.Machine.ReadFile(dir+"/.git", 32<<10)
	gitDir := filepath.ToSlash(strings.TrimSpace(string(pointer)))
	return path.Base(path.Dir(gitDir)) == "worktrees"
}

// isExcluded matches the reported path, each folder above it, and each of their names.
func (s *scanner) isExcluded(file string) bool {
	for at := filepath.ToSlash(s.shown(file)); at != path.Dir(at); at = path.Dir(at) {
		for _, pattern := range s.Exclude {
			pattern = path.Clean(filepath.ToSlash(pattern))
			whole, _ := path.Match(pattern, at)
			if name, _ := path.Match(pattern, path.Base(at)); whole || name {
				return true
			}
		}
	}
	return false
}

func (s *scanner) shown(file string) string {
	system := s.Machine.OS()
	if system.Within(file, s.Cwd) && len(file) > len(s.Cwd) {
		return filepath.FromSlash(strings.TrimPrefix(file[len(s.Cwd):], "/"))
	}
	return system.Native(file)
}

// lineError is a fault at one line of the file that is being read.
type lineError struct {
	line    int
	message string
}

func (e lineError) Error() string { return e.message }

func (s *scanner) fail(file string, err error) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	at, _ := errors.AsType[lineError](err)
	s.Errors = append(s.Errors, Note{s.shown(file), at.line, err.Error()})
}

// firstBytes returns enough of a file for its #! line.
func firstBytes(native string) string {
	file, err := os.Open(native)
	if err != nil {
		return "" // if its name says that it is wanted, reading it will report this
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 256))
	text, _ := scriptfile.Decode(data)
	return text
}

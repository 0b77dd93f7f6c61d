package shim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"rmguard/cmd/internal/trash"
)

// node is a name that rm would visit.
type node struct {
	shown, path string
	info        fs.FileInfo
	obstacle    error    // why the name itself cannot go
	report      []string // what -v says once it and all in it have gone
}

// outcome is what rm would do with a node and all in it.
type outcome uint8

const (
	goes     outcome = iota // nothing is removed yet, so that a whole folder reaches the trash as one item
	gone                    // already removed
	declined                // the user said no, and rm will still ask about the folder above
	stays                   // and so do the folders above, without more questions or errors
)

func (r *run) removeOperand(operand string) {
	info, err := os.Lstat(operand)
	if err != nil {
		r.cannot(operand, err)
		return
	}
	if info.IsDir() && r.recursive && endsInDots(operand) {
		r.fail(r.wording.dots(operand))
		return
	}
	target := r.guard.Locate(operand).Path
	if target == "" {
		r.fail(r.wording.failure(r.program, operand, errors.New("the working folder is gone; use an absolute path")))
		return
	}
	top := node{shown: operand, path: r.guard.Machine.OS().Native(target), info: info}
	parent, err := os.Lstat(filepath.Dir(top.path))
	if err != nil {
		r.cannot(operand, err)
		return
	}
	if r.keepVolumeRoots && info.IsDir() && !sameVolume(parent, info) {
		r.fail("rm: skipping " + quote(operand) + ", since it's on a different device\nrm: and --preserve-root=all is in effect\n")
		return
	}
	top.obstacle = obstacleIn(filepath.Dir(top.path), parent)(info)
	if named, err := os.Lstat(strings.TrimRight(operand, "/")); err == nil && info.IsDir() && !named.IsDir() {
		top.obstacle = syscall.ENOTDIR // "link/": rm empties the folder, and then cannot remove it by that name
	} else if endsInDots(operand) {
		top.obstacle = syscall.EINVAL
	}

	regenerable := r.guard.Regenerable(target)
	quiet := r.recursive && !r.mayAsk() && !r.verbose && !r.oneVolume && top.obstacle == nil
	if regenerable && quiet && os.RemoveAll(top.path) == nil {
		return
	}
	walk := walk{r, regenerable}
	if walk.visit(&top) == goes {
		walk.dispose(top)
	}
}

func (r *run) mayAsk() bool { return r.ask == askAlways || r.ask == askIfProtected && r.terminal }

// cannot reports a failure, unless -f makes it none.
func (r *run) cannot(name string, err error) {
	if r.ignoreMissing && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return
	}
	r.fail(r.wording.failure(r.program, name, err))
}

// walk goes through one operand as rm would, with the same questions and the same failures.
type walk struct {
	*run
	regenerable bool
}

func (w walk) visit(n *node) outcome {
	if !n.info.IsDir() {
		return w.finish(n)
	}
	if !w.recursive && !w.emptyDirs {
		return w.failed(n.shown, syscall.EISDIR)
	}
	names, err := readNames(n.path)
	if err != nil {
		// An unreadable folder can go only if it is empty, and then nothing is lost.
		if n.obstacle != nil || !w.confirm(n, false) || syscall.Rmdir(n.path) != nil {
			return w.failed(n.shown, err)
		}
		w.say(w.wording.removed(n.shown, true))
		return gone
	}
	if len(names) > 0 && !w.recursive {
		return w.failed(n.shown, syscall.ENOTEMPTY)
	}
	if len(names) > 0 && !w.confirm(n, true) {
		return stays
	}
	leaving, result := w.visitChildren(n, names)
	if result != stays {
		if result == declined && n.obstacle == nil {
			n.obstacle = syscall.ENOTEMPTY
		}
		for _, child := range leaving {
			n.report = append(n.report, child.report...)
		}
		result = w.finish(n)
	}
	if result != goes {
		for _, child := range leaving {
			w.dispose(child)
		}
	}
	return result
}

// visitChildren returns the children that go whole, and the worst outcome among them all.
func (w walk) visitChildren(dir *node, names []string) (leaving []node, worst outcome) {
	obstacle := obstacleIn(dir.path, dir.info)
	for _, name := range names {
		child := node{shown: strings.TrimRight(dir.shown, "/") + "/" + name, path: filepath.Join(dir.path, name)}
		info, err := os.Lstat(child.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			worst = w.failed(child.shown, err)
		case w.oneVolume && info.IsDir() && !sameVolume(dir.info, info):
			w.fail("rm: skipping " + quote(child.shown) + ", since it's on a different device\n")
			worst = stays
		default:
			child.info, child.obstacle = info, obstacle(info)
			result := w.visit(&child)
			if result == goes {
				leaving = append(leaving, child)
			}
			worst = max(worst, result)
		}
	}
	return leaving, worst
}

func (w walk) finish(n *node) outcome {
	if !w.confirm(n, false) {
		return declined
	}
	if n.obstacle != nil {
		return w.failed(n.shown, n.obstacle)
	}
	if w.verbose {
		n.report = append(n.report, w.wording.removed(n.shown, n.info.IsDir()))
	}
	return goes
}

func (w walk) failed(name string, err error) outcome {
	w.cannot(name, err)
	return stays
}

func (w walk) confirm(n *node, descend bool) bool {
	if !w.mayAsk() {
		return true
	}
	protected := n.info.Mode()&fs.ModeSymlink == 0 && writeProtected(n.path)
	return !protected && w.ask != askAlways || w.agreed(w.wording.question(n.shown, n.info, descend, protected))
}

func (w walk) dispose(n node) {
	var err error
	if w.regenerable {
		err = os.RemoveAll(n.path)
	} else if _, err = trash.Move(w.guard.Machine, n.path); err != nil && n.info.IsDir() && syscall.Rmdir(n.path) == nil {
		err = nil // a read-only folder cannot be moved, but it was empty
	}
	if err != nil {
		// Not even -f hides this: the thing is still there.
		if _, absent := os.Lstat(n.path); absent == nil {
			w.fail(w.wording.failure(w.program, n.shown, err))
		}
		return
	}
	w.say(n.report...)
}

func (w walk) say(lines ...string) {
	if w.verbose {
		fmt.Fprint(w.stdout, strings.Join(lines, ""))
	}
}

func readNames(path string) ([]string, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

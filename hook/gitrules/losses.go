package gitrules

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// Outcome is what a git command would do.
type Outcome struct {
	Refusal *rule.Refusal // nil for a pass
	Losses  []Loss        // whether it is refused or not
	// Removes holds the files and folders that it names and takes away, whether or not that loses anything.
	Removes []string
	// Unlisted says why Losses may lack something, or is "".
	Unlisted string
	// Scope names each thing that the refusal is about, in words that do not depend on the command's spelling. It is
	// empty if they are not known.
	Scope []string
	// Applies holds a note for each stash that the command sets out to apply. Judge.Applied gives them back.
	Applies []string
}

// Loss is a file, link or folder that should be saved before a command runs. It may be regenerable.
type Loss struct {
	Path string
	// InPlace is true unless the file is about to be deleted. Git unlinks a file that it replaces too, but if the command
	// fails, the next edit would change a hard link to it.
	InPlace bool
	// Perhaps is true when the command may well leave it alone.
	Perhaps bool
	// Content, if set, reads a version that is in git's objects and not on the disk.
	Content func() ([]byte, fs.FileMode, error)
}

// lose adds a loss, unless the present command has listed its path already.
func (j *Judge) lose(loss Loss) {
	if j.listed[loss.Path] != j.commands {
		j.markListed(loss.Path)
		j.found.Losses = append(j.found.Losses, loss)
	}
}

func (j *Judge) markListed(key string) {
	if j.listed == nil {
		j.listed = map[string]int{}
	}
	j.listed[key] = j.commands
}

func (j *Judge) loseAll(t taking) {
	r, others := t.repo, files{}
	for _, name := range t.others {
		others[name] = untracked
	}
	versions := map[string]blob{}
	for _, name := range t.work.names() {
		if !others.covers(name) && j.kind(r.path(name)) != paths.Absent {
			j.lose(Loss{Path: r.path(name), InPlace: t.replaces || t.work[name]&changed != 0})
		}
		if version, found := r.onlyStaged[name]; found && t.resetsIndex {
			versions[name] = version
		}
	}
	for _, name := range others.names() {
		j.lose(Loss{Path: r.path(name), InPlace: t.replaces})
	}
	r.loseVersions(versions, "staged")
}

// noteScope returns the files that are not the agent's own, and notes them as what a refusal is about. A folder is
// broken up only if some of it is the agent's.
func (r *repository) noteScope(lost files, isOwn func(path string) bool) files {
	j, theirs := r.judge, files{}
	for _, name := range lost.names() {
		s, inside := lost[name], files{}
		if s&(changed|nested) == 0 && j.kind(r.path(name)) == paths.Dir {
			r.expand(name, s, inside, nil, new(maxFiles))
		}
		if len(inside) == 0 {
			inside[name] = s
		}
		all := len(inside)
		for _, file := range inside.names() {
			if isOwn != nil && inside[file]&nested == 0 && isOwn(r.path(file)) {
				delete(inside, file)
			} else {
				j.found.Scope = append(j.found.Scope, "discard "+r.path(file))
			}
		}
		if len(inside) == all {
			inside = files{name: s}
		}
		maps.Copy(theirs, inside)
	}
	return theirs
}

// blob is a version of a file in git's objects.
type blob struct {
	mode, id string
	isNew    bool // the commit before does not have the file
}

// fileMode is 0 for a submodule, and for a file that is deleted.
func (b blob) fileMode() fs.FileMode {
	switch b.mode {
	case "100644":
		return 0o644
	case "100755":
		return 0o755
	case "120000":
		return fs.ModeSymlink | 0o777
	}
	return 0
}

// loseVersions adds losses that only git's objects hold. Where another version has the file's name, this one gets
// "~" and the label after it.
func (r *repository) loseVersions(versions map[string]blob, label string) {
	j := r.judge
	var names, ids []string
	for name, version := range versions {
		if version.fileMode() != 0 {
			names = append(names, name)
			ids = append(ids, version.id)
		}
	}
	slices.Sort(names)
	var contents map[string]string
	for _, name := range names {
		path := r.path(name)
		version := versions[name]
		if j.listed[path] > 0 {
			path += "~" + label
		}
		j.lose(Loss{Path: path, Content: func() ([]byte, fs.FileMode, error) {
			if contents == nil {
				contents = r.readBlobs(ids)
			}
			text, found := contents[version.id]
			if !found {
				return nil, 0, errors.Join(errors.New("git did not give its "+label+" version"), j.failure)
			}
			return []byte(text), version.fileMode(), nil
		}})
	}
}

// readBlobs returns the contents of those that git has, by id.
func (r *repository) readBlobs(ids []string) map[string]string {
	r = r.history()
	j, contents := r.judge, map[string]string{}
	output, _ := j.await(r.startWith(strings.Join(ids, "\n")+"\n", r.gitDir, "cat-file", "--batch"))
	for output != "" {
		var header string
		header, output, _ = strings.Cut(output, "\n")
		fields := strings.Fields(header) // "ID blob SIZE", or "ID missing"
		if len(fields) != 3 {
			continue
		}
		size, err := strconv.Atoi(fields[2])
		if err != nil || size >= len(output) {
			break
		}
		contents[fields[0]] = output[:size]
		output = output[size+1:]
	}
	return contents
}

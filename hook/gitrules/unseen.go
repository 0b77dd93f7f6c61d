package gitrules

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells/paths"
)

// The status is wrong about two kinds of file. It hides the edits to those that git is told to overlook. And with its
// filters off, it takes a file of Git LFS for edited as soon as its times differ from the index's.

// unseenEdits returns the edited files that have assume-unchanged, and those that have skip-worktree.
func (r *repository) unseenEdits() (assumed, skipped files) {
	assumed, skipped = files{}, files{}
	if r.gitDir == "" || r.top == "" {
		return assumed, skipped
	}
	var names, ids []string
	var into []files
	for _, entry := range git.Records(r.judge.require(r.startIndex())) {
		if entry[0] == 'H' || entry[0] == 'M' {
			continue
		}
		header, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(header) // "TAG MODE ID STAGE"
		if len(fields) != 4 || r.judge.kind(r.path(name)) != paths.File {
			continue
		}
		names, ids = append(names, name), append(ids, fields[2])
		if strings.EqualFold(fields[0], "S") {
			into = append(into, skipped)
		} else {
			into = append(into, assumed)
		}
	}
	for i, id := range r.hashes(names) {
		if id != ids[i] {
			into[i][names[i]] = edited
		}
	}
	return assumed, skipped
}

// startIndex asks for the index's entries, each with the letter that says whether git overlooks it.
func (r *repository) startIndex() *query { return r.start("ls-files", "-z", "-v", "--stage") }

// hashes returns the id that each file would get in git, or "" where that cannot be told.
func (r *repository) hashes(files []string, options ...string) []string {
	if len(files) == 0 {
		return nil
	}
	var input strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, file := range files {
		input.WriteString(`"` + escape.Replace(file) + "\"\n")
	}
	args := slices.Concat(r.withoutFilters(), []string{"hash-object", "--stdin-paths"}, options)
	output, _ := r.judge.await(r.startWith(input.String(), r.top, args...))
	return append(strings.Fields(output), make([]string, len(files))...)[:len(files)]
}

// addUnseenEdits adds what a command takes of them. Git overwrites and removes a file with assume-unchanged like any
// other, and leaves one with skip-worktree alone unless its whole working tree goes.
func (t *taking) addUnseenEdits(spec pathspec, takesSkipped bool) {
	assumed, skipped := t.repo.unseenEdits()
	if takesSkipped {
		maps.Copy(assumed, skipped)
	}
	for name, s := range assumed {
		if spec.mayMatch(name, s) {
			if t.work == nil {
				t.work = files{}
			}
			t.work[name] |= s
		}
	}
}

// maxPointerSize is what the specification of Git LFS allows a pointer.
const maxPointerSize = 1024

// unchangedInLFS returns those of some files, given with their ids in the index, that hold what their pointer names. The
// hook has no SHA-256, so it has git compare each with the object that LFS has stored, which also shows that it is there.
func (r *repository) unchangedInLFS(indexed map[string]string) (unchanged []string) {
	store := r.common + "/lfs/objects"
	if len(indexed) == 0 || r.judge.kind(store) != paths.Dir {
		return nil
	}
	pointers := r.readBlobs(r.smallBlobs(slices.Sorted(maps.Values(indexed)), maxPointerSize))
	var pairs []string // a file, and then its object
	for _, name := range slices.Sorted(maps.Keys(indexed)) {
		_, rest, _ := strings.Cut(pointers[indexed[name]], "\noid sha256:")
		oid, _, _ := strings.Cut(rest, "\n")
		if len(oid) != 64 || strings.Trim(oid, "0123456789abcdef") != "" {
			continue
		}
		object := store + "/" + oid[:2] + "/" + oid[2:4] + "/" + oid
		stored, file := r.judge.Machine.Lstat(object), r.judge.Machine.Lstat(r.path(name))
		if stored.Kind == paths.File && file.Kind == paths.File && stored.Size == file.Size {
			pairs = append(pairs, name, object)
		}
	}
	ids := r.hashes(pairs, "--no-filters")
	for i := 0; i < len(pairs); i += 2 {
		if ids[i] != "" && ids[i] == ids[i+1] {
			unchanged = append(unchanged, pairs[i])
		}
	}
	return unchanged
}

func (r *repository) smallBlobs(ids []string, most int) (small []string) {
	output, _ := r.judge.await(r.startWith(strings.Join(ids, "\n")+"\n", r.top, "cat-file", "--batch-check"))
	for line := range strings.Lines(output) {
		id, size, _ := strings.Cut(strings.TrimSpace(line), " blob ")
		if n, err := strconv.Atoi(size); err == nil && n <= most {
			small = append(small, id)
		}
	}
	return small
}

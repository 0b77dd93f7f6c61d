package wayback

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/search"
	"rmguard/hook/store/catalog"
	"rmguard/shells/paths"
)

const (
	// completionPatience is how long a Tab waits for the store.
	completionPatience = 200 * time.Millisecond
	// mostIDs are the newest entries that are offered, and fewIDs those that are offered beside files.
	mostIDs, fewIDs = 20, 5
)

// Candidate is a word that a shell may offer.
type Candidate struct{ Word, Help string }

// Wanted says what an argument can be: a path, an entry's id, or a checkpoint's name.
type Wanted struct{ Path, ID, Name bool }

// SavedCandidates only reads: it makes no point, and brings in neither the hook's notes nor an earlier release's store.
func SavedCandidates(con *console.Console, wanted Wanted, typed string) (found []Candidate) {
	if !wanted.Path && !wanted.ID {
		return nil
	}
	s := Here()
	if s.Layout == "" || disk.KindAt(s.Layout.Timelines()) != disk.Folder {
		return nil
	}
	r, err := s.Open(catalog.Shared, time.Now().Add(completionPatience))
	if err != nil {
		return nil
	}
	defer r.Close()
	ar := &archive{Console: con, Recorder: r}
	if wanted.Path {
		found = ar.lostPaths(typed)
	}
	if wanted.ID && !strings.Contains(typed, "/") {
		found = append(found, ar.points(wanted, typed)...)
	}
	return found
}

// splitTyped cuts a path after its last separator.
func splitTyped(typed string) (folder, name string) {
	cut := strings.LastIndexAny(typed, "/"+string(filepath.Separator)) + 1
	return typed[:cut], typed[cut:]
}

// lostPaths offers all that is gone below the typed folder, each as far as its first name that is gone.
func (ar *archive) lostPaths(typed string) (found []Candidate) {
	typedFolder, start := splitTyped(typed)
	folder := ar.Machine.OS().Clean(AbsolutePath(typedFolder + "."))
	folder = paths.Resolve(ar.Machine, folder, folder, true).Path
	lines, _ := history.LinesOf(ar.Recorder, folder, false) // which fails only in a look
	prefix := strings.TrimSuffix(folder, "/") + "/"
	files := search.Files(history.Load(ar.Recorder, lines, folder, 0), 0, func(file string) bool { return strings.HasPrefix(file, prefix+start) })
	isSeen := map[string]bool{}
	for _, file := range files {
		last, gone := file.Versions[0], file.Versions[0].Path
		if last.Until == nil { // the last point still has it, and a project has too many of those to look at each
			name, _, _ := strings.Cut(last.Path[len(prefix):], "/")
			gone = prefix + name
		}
		if isSeen[gone] || disk.KindAt(gone) != disk.Absent {
			isSeen[gone] = true
			continue
		}
		for len(path.Dir(gone)) > len(folder) && disk.KindAt(path.Dir(gone)) == disk.Absent {
			gone = path.Dir(gone)
		}
		word, help := typedFolder+gone[len(prefix):], "gone"
		if gone != last.Path || last.Node.Kind == disk.Folder {
			word += "/"
		}
		if typedFolder == "" && strings.ContainsAny(word[:1], "-~") {
			word = "./" + word
		}
		if last.Until != nil {
			help += " " + when.Relative(time.Unix(0, last.Time), time.Now())
		}
		if !isSeen[gone] {
			isSeen[gone], found = true, append(found, Candidate{word, help})
		}
	}
	return found
}

// points offers the newest ids, and the checkpoints' names where a name will do.
func (ar *archive) points(wanted Wanted, typed string) (found []Candidate) {
	view, isWanted := ar.entriesOf(ar.isInNoProject())
	describe := func(e *history.Entry) string {
		return strings.TrimSpace(kindTitles[e.Kind] + ", " + when.Relative(time.Unix(0, e.Time), time.Now()) + "  " + term.Cut(ar.commandOf(e), 50))
	}
	most := mostIDs
	if wanted.Path && typed == "" {
		most = fewIDs
	}
	isTyped := func(e *history.Entry) bool { return strings.HasPrefix(e.ID, typed) }
	for group := range view.Groups(0, func(e *history.Entry) bool { return isTyped(e) && isWanted(e) }) {
		for _, member := range append([]history.Group{group}, group.Members...) {
			if isTyped(member.Entry) && len(found) < most {
				found = append(found, Candidate{member.ID, describe(member.Entry)})
			}
		}
		if len(found) == most {
			break
		}
	}
	for _, e := range slices.Backward(view.Events()) {
		if wanted.Name && e.Kind == event.Checkpoint && e.Text != "" && isWanted(e) && view.Checkpoint(e.Text) == e {
			found = append(found, Candidate{e.Text, describe(e)})
		}
	}
	return found
}

// FilesStarting lists what is on the disk.
func FilesStarting(typed string) (found []Candidate) {
	folder, start := splitTyped(typed)
	entries, _ := os.ReadDir(AbsolutePath(folder + ".")) // a folder that is gone has none
	for _, entry := range entries {
		isHidden := start == "" && strings.HasPrefix(entry.Name(), ".")
		if isHidden || !strings.HasPrefix(entry.Name(), start) {
			continue
		}
		word := folder + entry.Name()
		if info, err := os.Stat(AbsolutePath(word)); err == nil && info.IsDir() {
			word += "/"
		}
		found = append(found, Candidate{Word: word})
	}
	return found
}

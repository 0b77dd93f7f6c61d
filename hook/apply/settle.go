package apply

import (
	"os"
	"slices"
	"strings"

	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
	"rmguard/hook/places"
	"rmguard/hook/record"
	"rmguard/hook/steady"
	"rmguard/hook/store"
)

const databaseStays = "another file of its database stays as it is"

// Settle leaves alone whatever cannot be done without harm, given all the other steps.
func (p *Plan) Settle() {
	p.Sort()
	p.keepRenamedInCase()
	p.keepDatabasesWhole()
	p.keepRepositoriesWhole()
	p.keepFoldersWithMore()
	p.keepBelowObstacles()
}

// keepRenamedInCase keeps a file that went from "a" to "A" on a disk that ignores case. There "a" looks restored
// already, and removing "A" would remove both.
func (p *Plan) keepRenamedInCase() {
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Action == Remove && len(p.present) > 0 && p.hasOtherSpelling(s) {
			s.leave(caseOnly)
		}
	}
}

func (p *Plan) hasOtherSpelling(s *Step) bool {
	other, isWanted := p.present[p.folded(s.Path)]
	if comesBack := p.StepAt(other); comesBack != nil && comesBack.Action == Restore {
		return false
	}
	return isWanted && other != s.Path && disk.IdentityOf(other) == disk.IdentityOf(s.Path)
}

func (p *Plan) folded(file string) string { return p.Machine.OS().Fold(strings.ToLower(file)) }

// NoteGone says that a path was seen to go. If it seems to be there all the same, the disk ignores the case of its name.
func (p *Plan) NoteGone(file string) {
	if p.present == nil {
		p.present = map[string]string{}
	}
	p.present[p.folded(file)] = file
}

// keepDatabasesWhole leaves all of a SQLite database's files if one of them stays: a log that is played onto another
// state of its database corrupts it.
func (p *Plan) keepDatabasesWhole() {
	for i := range p.Steps {
		s := &p.Steps[i]
		if s.Action != Leave && s.Action != Spare {
			continue
		}
		database := steady.DatabaseOf(s.Path)
		for _, file := range steady.FilesOf(database) {
			if other := p.StepAt(file); other != nil && other.Action.Acts() && p.isDatabase(database) {
				other.Action, other.Why = s.Action, databaseStays
			}
		}
	}
}

func (p *Plan) isDatabase(file string) bool {
	if s := p.StepAt(file); s != nil && s.Want.IsHeldFile() {
		return p.IsStoredDatabase(s.Want.Content)
	}
	return IsDatabase(file)
}

// IsStoredDatabase reports whether a content is a SQLite database.
func (p *Plan) IsStoredDatabase(content store.Ref) bool {
	start, _ := p.Store.Start(content, int64(len(steady.DatabaseHeader)))
	return string(start) == steady.DatabaseHeader
}

// IsDatabase reports whether a file on the disk is a SQLite database.
func IsDatabase(file string) bool {
	opened, _, err := disk.Open(file)
	if err != nil {
		return false
	}
	defer opened.Close()
	start := make([]byte, len(steady.DatabaseHeader))
	_, err = opened.ReadAt(start, 0)
	return err == nil && string(start) == steady.DatabaseHeader
}

// keepRepositoriesWhole only adds to a .git of which some part has to stay, because a part of one state and a part of
// another make a broken repository.
func (p *Plan) keepRepositoriesWhole() {
	isUsed := map[string]bool{}
	for i := range p.Steps {
		s := &p.Steps[i]
		if gitDir, inside, isInGit := record.SplitAtGit(s.Path); isInGit && !isUsed[gitDir] {
			hasChangedSince := s.Action == Leave && !s.NoCopy && !record.IsWrittenByPeople(inside)
			isUsed[gitDir] = hasChangedSince || s.removesFolder() && p.holdsMore(s.Path)
		}
	}
	for i := range p.Steps {
		s := &p.Steps[i]
		if gitDir, _, _ := record.SplitAtGit(s.Path); isUsed[gitDir] && s.Displaces() {
			s.leave(ChangedSince)
		}
	}
}

func (s *Step) removesFolder() bool {
	return s.Action.Acts() && s.Now.Kind == disk.Folder && s.Want.Kind != disk.Folder
}

// leftIn returns what a folder will still hold.
func (p *Plan) leftIn(folder string) (left []os.DirEntry, isKnown bool) {
	children, err := os.ReadDir(folder)
	return slices.DeleteFunc(children, func(child os.DirEntry) bool {
		s := p.StepAt(folder + "/" + child.Name())
		return s != nil && s.Action == Remove || atomicfile.IsDraft(child.Name())
	}), err == nil || disk.IsAbsent(err)
}

func (p *Plan) holdsMore(folder string) bool {
	left, isKnown := p.leftIn(folder)
	return len(left) > 0 || !isKnown
}

// Cluttered is why a new folder stays that holds only what is regenerable.
const Cluttered = "it holds regenerable files"

// keepFoldersWithMore lets a folder go only with all that is in it. It works from the bottom up.
func (p *Plan) keepFoldersWithMore() {
	for i := range slices.Backward(p.Steps) {
		s := &p.Steps[i]
		if !s.removesFolder() || !p.holdsMore(s.Path) {
			continue
		}
		s.leave(holdsMore)
		if s.Want.Kind == disk.Absent && p.holdsOnlyClutter(s.Path) {
			s.Action, s.Why = Spare, Cluttered
		}
	}
}

func (p *Plan) holdsOnlyClutter(folder string) bool {
	left, isKnown := p.leftIn(folder)
	isCache := disk.KindAt(folder+"/"+places.CacheTag) == disk.File
	return isKnown && (isCache || !slices.ContainsFunc(left, func(child os.DirEntry) bool {
		file := folder + "/" + child.Name()
		if s := p.StepAt(file); s != nil {
			return s.Action != Spare
		}
		place, relative := p.locate(file)
		known := p.Find(p.heads[place], relative)
		return !known.Gap.IsSilent() && places.WorthOfName(child.Name(), child.IsDir()) != places.Regenerable
	}))
}

// keepBelowObstacles drops what would have to be written below a file or link that stays.
func (p *Plan) keepBelowObstacles() {
	for i := range p.Steps {
		s := &p.Steps[i]
		if obstacle := p.obstacle(p.Machine.OS().Parent(s.Path)); obstacle != "" && s.Action.Acts() {
			if other := p.StepAt(obstacle); other == nil || !other.Action.Acts() {
				s.leave(blocked)
			}
		}
	}
}

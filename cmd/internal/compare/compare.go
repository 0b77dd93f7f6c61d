// Package compare shows how versions of files differ. It keeps secrets from anyone but a person at a terminal.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"rmguard/cmd/internal/term"
	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/rule"
	"rmguard/hook/secrets"
	"rmguard/hook/timeline"
)

// largest bounds the memory and time of one comparison.
const largest = 8 << 20

// Comparison is some changes, ready to be shown.
type Comparison struct {
	*record.Recorder
	Changes []history.Change
	// Name gives a canonical path as it is shown.
	Name func(file string) string
	// Labels say when each side is from.
	Labels [2]string
	// Reveals says that a person is at a terminal.
	Reveals bool
	// ShowsGit has git's own files compared line by line, which says little.
	ShowsGit bool

	isToDisk bool
}

// WithDisk puts what is on the disk now in the place of each change's later side, and drops those that are then none.
func (c *Comparison) WithDisk(lines []*timeline.Timeline) {
	plan, left := apply.New(c.Recorder, lines), c.Changes[:0]
	for _, change := range c.Changes {
		if change.After = plan.Now(change.Path, change.After); !plan.Is(change.Path, change.After, change.Before) {
			left = append(left, change)
		}
	}
	c.Changes, c.isToDisk = left, true
}

// Difference is one path's: a unified diff where both sides are text, and otherwise a remark.
type Difference struct {
	Name, Patch, Remark string
	Err                 error
}

// Listed returns the changes that are worth a line. A repository's own files are told as one change of its folder.
func (c *Comparison) Listed() (listed []history.Change) {
	isNamed := map[string]bool{}
	for _, change := range c.Changes {
		gitDir, inside, isInGit := record.SplitAtGit(change.Path)
		switch {
		case !isInGit || c.ShowsGit, !isNamed[gitDir] && record.IsWrittenByPeople(inside):
			listed = append(listed, change)
		case !isNamed[gitDir]:
			if inside != "" {
				folder := &timeline.Node{Stat: disk.Stat{Kind: disk.Folder}}
				change.Change = timeline.Change{Path: gitDir, Before: folder, After: folder}
			}
			isNamed[gitDir], listed = true, append(listed, change)
		}
	}
	return listed
}

// All yields the differences in order of path. A folder that came or went is told by what it held.
func (c *Comparison) All(yield func(Difference) bool) {
	listed, isParent := c.Listed(), map[string]bool{}
	for _, change := range listed {
		isParent[path.Dir(change.Path)] = true
	}
	for _, change := range listed {
		cameOrWent := change.Before.Kind == disk.Absent || change.After.Kind == disk.Absent
		if cameOrWent && isParent[change.Path] {
			continue
		}
		if !yield(c.differenceOf(change.Change)) {
			return
		}
	}
}

func (c *Comparison) differenceOf(change timeline.Change) Difference {
	found := Difference{Name: rule.Printable(c.Name(change.Path))}
	isRepository := path.Base(change.Path) == ".git" && (change.Before.Kind == disk.Folder || change.After.Kind == disk.Folder)
	if isRepository && !c.ShowsGit {
		found.Remark = found.Name + ", the repository itself, differs"
		return found
	}
	before, beforeErr := c.textOf(change.Path, change.Before, false)
	after, afterErr := c.textOf(change.Path, change.After, c.isToDisk)
	if found.Err = errors.Join(beforeErr, afterErr); found.Err != nil {
		return found
	}
	if before == nil || after == nil {
		found.Remark = remarkOn(found.Name, change)
		wasBinary, isBinary := before == nil && change.Before.IsHeldFile(), after == nil && change.After.IsHeldFile()
		if max(change.Before.Size, change.After.Size) > largest {
			found.Remark += "; lines are compared only up to " + term.Size(largest)
		} else if wasBinary || isBinary {
			found.Remark += "; it holds bytes that are no text"
		}
		return found
	}
	if found.Remark = remarkOnForms(found.Name, before, after); before.lines == after.lines {
		found.Remark = cmp.Or(found.Remark, remarkOn(found.Name, change))
		return found
	}
	level := secrets.Open
	if !c.Reveals {
		level = max(secrets.Of(c.Home(), change.Path, before.lines), secrets.Of(c.Home(), change.Path, after.lines))
	}
	if level == secrets.Withheld {
		found.Remark = remarkOn(found.Name, change) + "; " + secrets.OnlyAtTerminal
		return found
	}
	earlier, later := before.lines, after.lines
	if level == secrets.Masked {
		earlier, later = secrets.Mask(change.Path, earlier), secrets.Mask(change.Path, later)
		if earlier != before.lines || later != after.lines {
			found.Remark = found.Name + " differs, and has values that are shown only to a person at a terminal"
		}
	}
	label := func(node *timeline.Node, when string) string {
		if node.Kind == disk.Absent {
			return "/dev/null"
		}
		return forPatch(c.Name(change.Path)) + "\t" + when
	}
	found.Patch = udiff.Unified(label(change.Before, c.Labels[0]), label(change.After, c.Labels[1]), earlier, later)
	return found
}

// forPatch quotes a name as git does, where patch could not read it otherwise.
func forPatch(name string) string {
	if rule.Printable(name) == name && !strings.HasPrefix(name, `"`) && strings.TrimSpace(name) == name {
		return name
	}
	return `"` + term.Spell(name, `"\`, '\\', term.Octal) + `"`
}

// textOf returns nil for what is no text, or cannot be had as one.
func (c *Comparison) textOf(file string, node *timeline.Node, isOnDisk bool) (*text, error) {
	var data []byte
	var err error
	switch {
	case node.IsAbsent():
	case node.Kind != disk.File || node.Size > largest || !isOnDisk && node.Gap != timeline.Held:
		return nil, nil
	case isOnDisk:
		data, err = os.ReadFile(file)
	default:
		data, err = c.Store.Get(node.Content, nil)
	}
	return newText(data), err
}

// remarkOn gives one line, which patch passes over.
func remarkOn(name string, change timeline.Change) string {
	before, after := describe(change.Before), describe(change.After)
	remark := fmt.Sprintf("%s was %s, and is now %s", name, before, after)
	if before == after {
		remark = fmt.Sprintf("%s is still %s, but its bytes differ", name, after)
	}
	if change.Before.Gap != timeline.Held {
		remark += "; there is no copy: " + change.Before.Gap.Why()
	}
	return remark
}

func describe(node *timeline.Node) string {
	switch {
	case !node.IsKnown():
		return "not known"
	case node.Kind == disk.Absent:
		return "nothing"
	case node.Kind == disk.Folder:
		return fmt.Sprintf("a folder of mode %o", node.Mode.Perm())
	case node.Kind.IsLink():
		return "a link to " + rule.Printable(node.Target)
	case node.Kind != disk.File:
		return "a special file"
	}
	return fmt.Sprintf("a file of %s and mode %o", term.Size(node.Size), node.Mode.Perm())
}

// Lines counts what the difference adds and removes.
func (d *Difference) Lines() (added, removed int) {
	_, hunks, _ := strings.Cut(d.Patch, "\n@@")
	return strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
}

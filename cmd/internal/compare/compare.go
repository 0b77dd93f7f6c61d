// Package compare shows how versions of files differ. It keeps secrets from anyone but a person at a terminal.
package compare

import (
	"errors"
	"fmt"
	"os"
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

// All yields the differences in order of path.
func (c *Comparison) All(yield func(Difference) bool) {
	isNamed := map[string]bool{}
	for i, change := range c.Changes {
		gitDir, inside, isInGit := record.SplitAtGit(change.Path)
		isWrapper := i+1 < len(c.Changes) && timeline.Within(c.Changes[i+1].Path, change.Path) &&
			(change.Before.Kind == disk.Absent || change.After.Kind == disk.Absent)
		var found Difference
		switch {
		case isInGit && !c.ShowsGit && (isNamed[gitDir] || !record.IsWrittenByPeople(inside)):
			if isNamed[gitDir] {
				continue
			}
			isNamed[gitDir] = true
			found.Name = rule.Printable(c.Name(gitDir))
			found.Remark = found.Name + ", the repository itself, differs"
		case isWrapper:
			continue
		default:
			found = c.differenceOf(change.Change)
		}
		if !yield(found) {
			return
		}
	}
}

func (c *Comparison) differenceOf(change timeline.Change) Difference {
	found := Difference{Name: rule.Printable(c.Name(change.Path))}
	before, isBeforeText, beforeErr := c.textOf(change.Path, change.Before, false)
	after, isAfterText, afterErr := c.textOf(change.Path, change.After, c.isToDisk)
	if found.Err = errors.Join(beforeErr, afterErr); found.Err != nil {
		return found
	}
	if !isBeforeText || !isAfterText || before == after {
		found.Remark = remarkOn(found.Name, change)
		return found
	}
	level := secrets.Open
	if !c.Reveals {
		level = max(secrets.Of(c.Home(), change.Path, before), secrets.Of(c.Home(), change.Path, after))
	}
	if level == secrets.Withheld {
		found.Remark = remarkOn(found.Name, change) + "; " + secrets.OnlyAtTerminal
		return found
	}
	if level == secrets.Masked {
		maskedBefore, maskedAfter := secrets.Mask(change.Path, before), secrets.Mask(change.Path, after)
		if maskedBefore != before || maskedAfter != after {
			found.Remark = found.Name + " differs, and has values that are shown only to a person at a terminal"
		}
		before, after = maskedBefore, maskedAfter
	}
	label := func(node *timeline.Node, when string) string {
		if node.Kind == disk.Absent {
			return "/dev/null"
		}
		return found.Name + "\t" + when
	}
	found.Patch = udiff.Unified(label(change.Before, c.Labels[0]), label(change.After, c.Labels[1]), before, after)
	return found
}

func (c *Comparison) textOf(file string, node *timeline.Node, isOnDisk bool) (text string, isText bool, err error) {
	var data []byte
	switch {
	case node.IsAbsent():
	case node.Kind != disk.File || node.Size > largest || !isOnDisk && node.Gap != timeline.Held:
		return "", false, nil
	case isOnDisk:
		data, err = os.ReadFile(file)
	default:
		data, err = c.Store.Get(node.Content, nil)
	}
	text = string(data)
	return text, history.IsText(text), err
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

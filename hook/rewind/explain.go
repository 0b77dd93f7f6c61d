package rewind

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// explain adds what a person should know of an entry before taking it back, and the commands that would move git's refs back.
func (t *taking) explain(own []history.Change) {
	e := t.Entry
	if e.Kind != event.Turn && e.Kind != event.Call {
		return
	}
	isCutShort := func(call *history.Entry) bool { return call.Unread && call.Ended == 0 }
	last := e
	if len(e.Calls) > 0 {
		last = e.Calls[len(e.Calls)-1]
	}
	if e.Ended == 0 && isCutShort(last) {
		t.Notes = append(t.Notes, "The "+string(e.Kind)+" was interrupted or has not ended, so this may include changes that came after it.")
	}
	for _, line := range e.Projects() {
		if !e.IsIn(line) {
			continue
		}
		from := record.LastHead(line, e.Time+1)
		to, isFirst := from, true
		e.PointsDuring(line, func(point *timeline.Point) {
			if left := record.DescribeLeftOut(point.LeftOut); isFirst && left != "" {
				t.Notes = append(t.Notes, "The point before it "+left+".")
			}
			if !isFirst && point.Session == e.Session {
				to = cmp.Or(point.Head, to)
				t.suggestRefs(line, point.LostRefs)
			}
			if isFirst {
				from, to = cmp.Or(point.Head, from), cmp.Or(point.Head, from)
			}
			isFirst = false
		})
		isRestored := slices.ContainsFunc(own, func(c history.Change) bool {
			inside, isOurs := strings.CutPrefix(c.Path, line.Root+"/.git/")
			return isOurs && (inside == "HEAD" || record.IsKeptRef(inside))
		})
		if !isRestored {
			t.suggestHead(line, from, to, "The "+string(e.Kind)+" moved HEAD")
		}
	}
}

func (p *Plan) suggestRefs(line *timeline.Timeline, lost []timeline.LostRef) {
	for _, ref := range lost {
		p.Notes = append(p.Notes, ref.Name+" was removed, and was at "+short(ref.Commit)+".")
		if ref.Name == "refs/stash" {
			p.suggest(line.Abs(ref.Repository), "stash", "store", ref.Commit)
		} else {
			p.suggest(line.Abs(ref.Repository), "update-ref", ref.Name, ref.Commit)
		}
	}
}

// suggestHead suggests commands that leave the files alone, since the rewind puts those back.
func (p *Plan) suggestHead(line *timeline.Timeline, from, to timeline.Head, what string) {
	if from == to || from.Commit == "" {
		return
	}
	p.Notes = append(p.Notes, what+" from "+describe(from)+" to "+describe(to)+". A rewind does not move git's refs.")
	switch from.Branch {
	case to.Branch:
	case "":
		p.suggest(line.Root, "update-ref", "--no-deref", "HEAD", from.Commit)
	default:
		p.suggest(line.Root, "symbolic-ref", "HEAD", "refs/heads/"+from.Branch)
	}
	p.suggest(line.Root, "reset", from.Commit)
}

func (p *Plan) suggest(repository string, args ...string) {
	words := []string{"git"}
	if repository != p.Root {
		words = append(words, "-C", p.Shell().Word(p.Machine.OS().Native(repository)))
	}
	for _, arg := range args {
		words = append(words, p.Shell().Word(arg))
	}
	p.Commands = append(p.Commands, strings.Join(words, " "))
}

func short(commit string) string { return commit[:min(len(commit), 10)] }

func describe(head timeline.Head) string {
	if head.Commit == "" {
		return "no commit"
	}
	return short(head.Commit) + " (" + cmp.Or(head.Branch, "detached") + ")"
}

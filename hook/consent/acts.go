package consent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Objection is one refused effect of a call.
type Objection struct {
	*shells.Effect
	Refusal *rule.Refusal
	// Path is what the refusal is about, if it is about a path.
	Path string
	// Scope names what a git command would lose, where that is known.
	Scope []string
}

// An act is one thing that a call does to one subject, in words that no spelling changes: "RULE\tVERB\tSUBJECT".
// An allowance holds the acts of the refusal that it answers.
func act(id rule.ID, verb, subject string) string { return string(id) + "\t" + verb + "\t" + subject }

// deleteTree takes whatever is below its subject, so it covers each of the other deletes there.
const (
	deleteOne  = "delete"
	deleteTree = "delete tree"
)

// need is what an allowance must hold to lift one objection.
type need struct {
	acts []string
	// search is the act of a wildcard or search as such, whatever it matches today. It is "" for other targets.
	search string
}

// maxMatches bounds the entries that are looked at to name what a refused search matches.
const maxMatches = 300

func needOf(m paths.Machine, r Request, o Objection) need {
	id, target := o.Refusal.Rule, o.Target
	switch {
	case len(o.Scope) > 0:
		var n need
		for _, subject := range o.Scope {
			n.acts = append(n.acts, act(id, "git", subject))
		}
		return n
	case o.Call != nil && o.Call.Dir != "":
		call := slices.Concat([]string{o.Call.Dir, o.Call.Program}, o.Call.Args, []string{"<", o.Call.Stdin}, o.Call.Env)
		if text := strings.Join(call, "\x1f"); !strings.Contains(text, shells.Unknown) {
			return need{acts: []string{act(id, "run", text+"\x1f"+o.Refusal.Why)}}
		}
	case target.Path == "" || target.Inside:
	case target.Pick == nil:
		return need{acts: []string{act(id, verbOf(o.Effect, target.Kind), target.Path)}}
	default:
		return searchNeed(m, r, o)
	}
	return need{acts: []string{textAct(r, o)}}
}

// textAct stands for an effect that is not worked out, and that only the very same command is sure to repeat.
func textAct(r Request, o Objection) string {
	text := digest(r.Dialect.String(), r.Cwd, r.Command, o.Source, o.Refusal.Why)
	return act(o.Refusal.Rule, "command "+strconv.FormatUint(text, 16), o.Target.Path)
}

func verbOf(effect *shells.Effect, kind paths.Kind) string {
	verb := effect.Kind.String()
	if effect.Shreds {
		verb = "shred"
	}
	if effect.Kind == shells.Move {
		return verb + " to " + strconv.Quote(effect.Destination)
	}
	if effect.Recursive && !effect.OnlyEmpty && kind != paths.File && kind != paths.Link {
		verb += " tree"
	}
	return verb
}

// searchNeed names the matches of a wildcard or search, if they are few. Otherwise the search stands for them.
func searchNeed(m paths.Machine, r Request, o Objection) need {
	id, root, pick := o.Refusal.Rule, o.Target.Path, o.Target.Pick
	n := need{search: textAct(r, o)}
	if filter, known := describeFilter(pick.Filter, pick.Shown); known {
		depths := strconv.Itoa(pick.MinDepth) + "-" + strconv.Itoa(pick.MaxDepth) + strconv.FormatBool(pick.FollowLinks)
		n.search = act(id, verbOf(o.Effect, paths.Dir)+" matching "+strconv.FormatUint(digest(depths, filter), 16), root)
	}
	complete := !isVital(m, root) && pick.Walk(m, root, new(maxMatches), func(v shells.Visit) bool {
		if v.Taken {
			n.acts = append(n.acts, act(id, verbOf(o.Effect, v.Kind), v.Path))
		}
		return !v.Taken || !o.Recursive || o.OnlyEmpty
	})
	if !complete || len(n.acts) == 0 || hasDoubt(pick.Filter) {
		n.acts = []string{n.search}
	}
	slices.Sort(n.acts)
	return n
}

// hasDoubt reports whether a filter may take less than it seems to, as with a test of age or size.
func hasDoubt(f *shells.Filter) bool {
	return f != nil && (f.Op == shells.Maybe || hasDoubt(f.Left) || hasDoubt(f.Right))
}

// describeFilter spells a filter out. known is false if it holds a test that has no spelling.
func describeFilter(f *shells.Filter, shown string) (text string, known bool) {
	if f == nil {
		return "", true
	}
	left, leftKnown := describeFilter(f.Left, shown)
	right, rightKnown := describeFilter(f.Right, shown)
	text = strconv.Itoa(int(f.Op)) + "," + strconv.Itoa(int(f.Kind)) + strconv.FormatBool(f.Fold) + strconv.Quote(f.Pattern)
	if f.Op == shells.PathIs {
		text += strconv.Quote(shown)
	}
	return text + "(" + left + ")(" + right + ")", leftKnown && rightKnown && f.Op != shells.Passes && f.Op != shells.Maybe
}

// maxActBytes bounds what a refusal stores. Past it, one act stands for the whole list.
const maxActBytes = 16 << 10

// actsOf returns what to store for a refusal with these needs.
func actsOf(needs []need) (acts []string) {
	size := 0
	for _, n := range needs {
		for _, one := range append(slices.Clip(n.acts), n.search) {
			if size += len(one); one != "" {
				acts = append(acts, one)
			}
		}
	}
	if slices.Sort(acts); size > maxActBytes {
		return []string{wholeAct(needs)}
	}
	return slices.Compact(acts)
}

func wholeAct(needs []need) string {
	var acts []string
	for _, n := range needs {
		acts = append(acts, n.acts...)
	}
	slices.Sort(acts)
	return act("", "all of", strconv.FormatUint(digest(slices.Compact(acts)...), 16))
}

// covers reports whether a refusal, once allowed, meets every need.
func (r Refusal) covers(system paths.OS, needs []need) bool {
	if len(r.acts) == 1 && r.acts[0] == wholeAct(needs) {
		return true
	}
	return !slices.ContainsFunc(needs, func(n need) bool { return !r.meets(system, n) })
}

func (r Refusal) meets(system paths.OS, n need) bool {
	return !slices.ContainsFunc(n.acts, func(wanted string) bool { return !r.holds(system, wanted) })
}

func (r Refusal) holds(system paths.OS, wanted string) bool {
	if slices.Contains(r.acts, wanted) {
		return true
	}
	id, rest, _ := strings.Cut(wanted, "\t")
	verb, path, _ := strings.Cut(rest, "\t")
	return strings.HasPrefix(verb, deleteOne) && slices.ContainsFunc(r.acts, func(granted string) bool {
		tree, isTree := strings.CutPrefix(granted, act(rule.ID(id), deleteTree, ""))
		return isTree && system.Within(path, tree)
	})
}

// isVital reports whether a folder is a root, a home or above one.
func isVital(m paths.Machine, dir string) bool {
	system := m.OS()
	if system.IsRoot(dir) || dir == "/root" || dir == "/var/root" || dir == "/private/var/root" {
		return true
	}
	home := cmp.Or(m.Home(), "/root")
	homes := []string{"/home", "/Users"}
	if parent := system.Parent(home); system == paths.Windows && !system.IsRoot(parent) {
		homes = []string{parent}
	}
	isHomes := func(parent string) bool { return system.Same(dir, parent) || system.Same(system.Parent(dir), parent) }
	return slices.ContainsFunc(homes, isHomes) || system.Within(home, dir) || system.Within(paths.Resolve(m, home, home, true).Path, dir)
}

package track

import (
	"iter"
	"path"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// A target that cannot be worked out is looked for where the command works. Elsewhere there are more leads: the
// paths that a script is given, the folders that code lists, and the paths that it or its data files spell out.

// The bounds on the paths that are taken from text, and on the listings that are remembered.
const maxMentions, maxListings = 2000, 32

// unknownLoss returns the first effect of a kind, from the nth on, of whose target no folder is known.
func (tr *Tracker) unknownLoss(kind shells.EffectKind, n int) (effect shells.Effect, found bool) {
	for i := n; i < len(tr.Effects); i++ {
		if each := &tr.Effects[i]; each.Kind == kind && each.Target.Path == "" && !each.OnlyEmpty && !each.Shreds {
			effect = shells.Effect{Kind: kind, Recursive: each.Recursive, Text: shells.Unknown, Script: each.Script}
			effect.Target.Name = each.Target.Name
			return effect, true
		}
	}
	return effect, false
}

// FollowArguments guesses that a program's unknown targets, from the nth effect on, are among its arguments. A folder
// is often a large input, so it is taken to be written in only if its option says so.
func (tr *Tracker) FollowArguments(s *flow.State, args sym.List, n int) {
	if len(args) == 0 || tr.Container != nil || !tr.Spend((len(tr.Effects)-n)/64) {
		return
	}
	deletion, deletes := tr.unknownLoss(shells.Delete, n)
	overwrite, writes := tr.unknownLoss(shells.Overwrite, n)
	if !deletes && !writes {
		return
	}
	option := ""
	for _, arg := range args {
		if strings.HasPrefix(arg.Lead(), "-") {
			var hasValue bool
			option, _, hasValue = strings.Cut(arg.Lead(), "=")
			if !hasValue {
				continue
			}
			arg = tr.ExpandTilde(s, arg.After(len(option)+1)).Members().First()
		}
		switch {
		case !tr.liesElsewhere(s, arg):
		case writes && tr.IsFolder(s, arg) && namesOutput(option):
			tr.MayReplaceIn(s, arg, nil)
		case deletes:
			deletion.Recursive = true
			tr.MayAffect(s, arg, deletion, true)
		case !tr.IsFolder(s, arg):
			tr.MayAffect(s, arg, overwrite, true)
		}
		option = ""
	}
}

func namesOutput(option string) bool {
	name := strings.ToLower(strings.TrimLeft(option, "-"))
	return name == "o" || slices.ContainsFunc([]string{"out", "dest", "dst", "save", "target", "export"}, func(start string) bool {
		return strings.HasPrefix(name, start)
	})
}

// liesElsewhere is true of an existing path that is neither in the folder where the command starts, nor above it.
func (tr *Tracker) liesElsewhere(s *flow.State, t sym.Text) bool {
	if _, isPath := t.Known(); !isPath || len(t) == 0 || !tr.Exists(s, t) {
		return false
	}
	places := tr.Locate(s, t, true)
	return len(places) == 1 && tr.isElsewhere(places[0].Path)
}

func (tr *Tracker) isElsewhere(path string) bool {
	return path != "" && !tr.OS.Within(path, tr.FirstFolder) && !tr.OS.Within(tr.FirstFolder, path)
}

// AddGuesses runs last, with steps of its own, so that a guess cannot make the command unreadable.
func (tr *Tracker) AddGuesses(command string, s *flow.State) {
	tr.Steps = commandSteps
	tr.Source = command
	tr.Span = syntax.Span{End: len(command)}
	tr.followRecursion()
	if deletion, deletes := tr.unknownLoss(shells.Delete, 0); deletes {
		tr.followListings(deletion)
		tr.followMentions(s, deletion)
	}
	// What a script on disk lists is mostly its input.
	if overwrite, writes := tr.unknownLoss(shells.Overwrite, 0); writes && overwrite.Script == "" {
		tr.followListings(overwrite)
	}
}

func (tr *Tracker) noteListings(results sym.List) sym.List {
	for _, result := range results {
		if search := result.LastSearch(); search != nil && len(tr.listings) < maxListings {
			tr.listings = append(tr.listings, search)
		}
	}
	return results
}

// followListings covers a list that has lost its origin on the way through a dictionary, a slice or a pool.
func (tr *Tracker) followListings(effect shells.Effect) {
	effect.Perhaps = true
	name := effect.Target.Name
	for _, search := range tr.listings {
		if !tr.isElsewhere(search.Root.Path) {
			continue
		}
		pick := *search.Pick
		if strings.Trim(name, "*") != "" { // the code makes new names, as by changing an extension
			pick.Filter = (&shells.Filter{Op: shells.NameIs, Pattern: name}).Taken()
		}
		effect.Target = shells.Target{Path: search.Root.Path, Kind: paths.Dir, Pick: &pick, Note: guessed}
		tr.Emit(effect)
	}
}

// NoteRecursion remembers the folders whose entries a function hands to itself.
func (tr *Tracker) NoteRecursion(args []sym.Value) {
	for _, arg := range args {
		if search := arg.Members().First().LastSearch(); search != nil {
			tr.walked = flow.Union(tr.walked, []string{search.Root.Path})
		}
	}
}

// followRecursion takes what a function that calls itself does in a folder to every depth.
func (tr *Tracker) followRecursion() {
	for i := len(tr.Effects) - 1; i >= 0 && tr.walked != nil; i-- {
		effect := tr.Effects[i]
		loses := effect.Kind == shells.Delete || effect.Kind == shells.Overwrite
		if loses && effect.Target.Pick != nil && slices.Contains(tr.walked, effect.Target.Path) {
			deep := *effect.Target.Pick
			deep.MaxDepth = shells.AnyDepth
			effect.Target.Pick = &deep
			effect.Perhaps = true
			tr.Effects = append(tr.Effects, effect)
		}
	}
}

// followMentions guesses that an unknown delete is of a whole path in a data file that the code names. A recursive one
// may also be of a path below the home folder that the code itself spells out, such as an option's default.
func (tr *Tracker) followMentions(s *flow.State, deletion shells.Effect) {
	script, _, _ := tr.ReadFile(s, sym.Plain(deletion.Script))
	var leads sym.List
	for word := range fieldsBetween(tr.Source+"\n"+script.Lead(), " \t\r\n'\"()<;|=,") {
		isData := wordset.Has(".json .jsonl .csv .tsv .txt .lst .list .yaml .yml", path.Ext(word))
		isInHome := strings.HasPrefix(word, "~/") || tr.OS.IsAbs(word) && tr.OS.Within(tr.OS.Clean(word), tr.Machine.Home())
		isLead := isData || isInHome && deletion.Recursive
		if !isLead || len(leads) >= maxMentions || !tr.Spend(16) {
			continue
		}
		named := tr.ExpandTilde(s, sym.Plain(word)).Members().First()
		if !isData {
			leads = append(leads, named)
			continue
		}
		data, _, _ := tr.ReadFile(s, named)
		for field := range fieldsBetween(data.Lead(), "\t\r\n\",") {
			if typed := strings.Trim(field, " -'"); tr.OS.IsAbs(typed) && len(leads) < maxMentions {
				leads = append(leads, sym.Plain(typed))
			}
		}
	}
	for _, lead := range leads {
		if tr.liesElsewhere(s, lead) {
			tr.MayAffect(s, lead, deletion, false)
		}
	}
}

func fieldsBetween(s, separators string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

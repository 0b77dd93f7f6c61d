package eval

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

func subscriptOf(p *syntax.Param) string {
	if p.Index == nil {
		return p.Name
	}
	index, _ := p.Index.Bare()
	return index
}

func selectsAll(p *syntax.Param) bool { return subscriptOf(p) == "@" || subscriptOf(p) == "*" }

func (x *Expansion) joinIfStarred(p *syntax.Param, v sym.Value) (joined sym.Value) {
	if !p.Quoted || subscriptOf(p) == "@" || x.State == nil {
		return v
	}
	separator := " "
	if ifs, _ := x.State.Vars.Get("IFS"); len(ifs.Value) == 1 && !ifs.Removed {
		separator = ifs.Value[0].First().Lead()
		separator = separator[:min(len(separator), 1)]
	}
	for _, l := range v {
		joined = joined.Or(sym.One(l.Join(separator)))
	}
	return joined
}

// selected returns the elements that a name and its subscript select. An alternative with none is unset.
func (x *Expansion) selected(p *syntax.Param) sym.Value {
	if !x.Dialect.IsPOSIX() {
		return x.Get(x.State, p.Name)
	}
	if n, err := strconv.Atoi(p.Name); err == nil && n > 0 {
		return sym.Element(x.State.Args, n-1)
	}
	v := x.variable(p.Name)
	isWholeInZsh := p.Index == nil && x.Dialect == shells.Zsh
	switch {
	case selectsAll(p) && p.Index != nil:
		return noneIfUnset(v)
	case selectsAll(p) || isWholeInZsh:
		return v
	case p.Index == nil:
		return sym.Element(v, 0)
	}
	index, _ := x.whole(*p.Index).Members().First().Known()
	if n, err := strconv.Atoi(index); err == nil {
		return sym.Element(v, n-flow.BoolToInt(x.Dialect == shells.Zsh && n > 0))
	}
	return sym.Alternatives(v.Members())
}

// noneIfUnset empties an array that the command never set, since arrays do not come from the environment.
func noneIfUnset(v sym.Value) (out sym.Value) {
	for _, l := range v {
		if len(l) == 1 && l[0].Flagged(sym.NeverSet) {
			l = sym.List{l[0].NotEmpty()}
		}
		out = append(out, l)
	}
	return out
}

func (x *Expansion) variable(name string) sym.Value {
	switch name {
	case "@", "*":
		return x.State.Args
	case "#":
		return count(x.State.Args)
	case "0":
		return sym.One(x.Argv0)
	case "BASH_SOURCE":
		if x.Script != "" {
			return sym.One(sym.Plain(x.Script))
		}
		return sym.One(x.Argv0)
	case "$", "!", "PPID", "BASHPID":
		return sym.One(sym.UniqueText("pid"))
	case "?", "-", "RANDOM", "SRANDOM", "SECONDS", "LINENO", "EPOCHSECONDS", "UID", "EUID", "OSTYPE":
		return sym.One(sym.UniqueText(strings.ToLower(name)))
	}
	v := x.Get(x.State, name)
	if name == "OPTIND" && v.Members().First().MayBeEmpty() {
		return sym.One(sym.Plain("1"))
	}
	if x.Script != "" && len(v) > 1 {
		// Which branches of a real script go together is not followed, so an empty one is no proof.
		return v.Each(func(t sym.Text) sym.Text {
			if len(t) == 0 {
				return sym.Unknown("$" + name)
			}
			return t
		})
	}
	return v
}

// count is $#, which is only some number if a wildcard or an unknown word is among them.
func count(v sym.Value) (counts sym.Value) {
	for _, l := range v {
		if slices.ContainsFunc(l, mayBeAnyCount) {
			return sym.One(sym.Number())
		}
		counts = counts.Or(sym.One(sym.Plain(strconv.Itoa(len(l)))))
	}
	return counts
}

// mayBeAnyCount reports whether a word may stand for no argument, or for several.
func mayBeAnyCount(word sym.Text) bool {
	mayVanish := len(word) > 0 && word.MayBeEmpty()
	return mayVanish || word.IsMany()
}

package analyze

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
)

func (x *expansion) paramChunks(p *syntax.Param, room int) [][]chunk {
	splits := !p.Quoted && x.dialect == shells.Bash || p.Splits
	model := chunk{holds: p.Quoted, splits: splits, globs: splits}
	if p.Op != syntax.Default && p.Op != syntax.Alternate {
		return spread(x.param(p), model, room)
	}
	// The word after the operator keeps its own quoting.
	present, mayBeAbsent := x.presence(p)
	var variants [][]chunk
	if p.Op == syntax.Default && present != nil {
		variants = spread(x.joinIfStarred(p, present), model, room-1)
	} else if p.Op == syntax.Alternate && mayBeAbsent {
		variants = [][]chunk{{{holds: p.Quoted}}}
	}
	if p.Op == syntax.Default && mayBeAbsent || p.Op == syntax.Alternate && present != nil {
		for _, chunks := range x.chunks(p.Arg.Parts) {
			for i := range chunks {
				chunks[i].splits = chunks[i].splits || splits && chunks[i].globs
			}
			variants = append(variants, append(chunks, chunk{holds: p.Quoted}))
		}
	}
	if len(variants) == 0 || len(variants) > 2*maxAlternatives || room == 0 && len(variants) > 1 {
		return spread(one(unknown(x.sourceOf(p.Span))), model, 1)
	}
	return variants
}

// presence returns the values with which a variable counts as set for its operator, and whether it may count as unset.
func (x *expansion) presence(p *syntax.Param) (present value, mayBeAbsent bool) {
	v, _ := x.s.vars.get(x.variableName(p.Name))
	for _, l := range x.selected(p) {
		t := l.join("")
		switch {
		case len(l) == 0 || v.removed || len(t) == 0 && p.Colon:
			mayBeAbsent = true
		case t.flagged(unset) && len(t) == 1:
			mayBeAbsent = true
			if p.Op == syntax.Require || p.Op == syntax.Alternate {
				present = present.or(one(t.notEmpty()))
			}
		case p.Colon && t.mayBeEmpty():
			present, mayBeAbsent = present.or(one(t.notEmpty())), true
		default:
			present = present.or(value{l})
		}
	}
	return present, mayBeAbsent
}

// param returns a variable after its operator.
func (x *expansion) param(p *syntax.Param) value {
	switch p.Op {
	case syntax.Default, syntax.AssignDefault, syntax.Require:
		v, mayBeAbsent := x.presence(p)
		if mayBeAbsent {
			if fallback := x.whole(p.Arg); p.Op != syntax.Require {
				v = v.or(fallback)
			}
		}
		if p.Op == syntax.Require && mayBeAbsent {
			x.mayAbort()
		}
		if v == nil {
			x.exit(failure(x.s))
			x.s = nil
		} else if x.s != nil && mayBeAbsent && p.Op != syntax.Default && p.Index == nil && isName(p.Name) {
			x.s = x.set(x.s, p.Name, v)
		}
		return v
	case syntax.Indirect:
		if name, known := x.selected(p).members().first().known(); known && p.Index == nil && name != "" {
			return x.selected(&syntax.Param{Name: name})
		}
		return one(unknown(x.sourceOf(p.Span)))
	}
	v := x.selected(p)
	if x.s != nil && x.s.options&exitOnUnset != 0 {
		if v = x.requireSet(p, v); v == nil {
			return nil
		}
	}
	for i, l := range v {
		if len(l) == 0 && !selectsAll(p) && x.dialect.IsPOSIX() {
			v = slices.Clone(v)
			v[i] = list{nil}
		}
	}
	return x.joinIfStarred(p, x.operate(p, v))
}

// requireSet applies set -u: the shell ends at a variable that has no value.
func (x *expansion) requireSet(p *syntax.Param, v value) (kept value) {
	for _, l := range v {
		if len(l) == 1 && l[0].flagged(unset) {
			l = list{l[0].notEmpty()}
			x.mayAbort()
		}
		if len(l) > 0 || selectsAll(p) {
			kept = append(kept, l)
		} else {
			x.mayAbort()
		}
	}
	if kept == nil {
		x.exit(failure(x.s))
		x.s = nil
	}
	return kept
}

// mayAbort notes that the shell may end here. That matters in a substitution, whose parent goes on without its output.
func (x *expansion) mayAbort() {
	if x.captured && x.script == "" {
		x.exit(failure(x.s))
	}
}

func isName(name string) bool {
	return name != "" && isWordByte(name[0]) && (name[0] < '0' || name[0] > '9')
}

func subscriptOf(p *syntax.Param) string {
	if p.Index == nil {
		return p.Name
	}
	index, _ := p.Index.Bare()
	return index
}

func selectsAll(p *syntax.Param) bool { return subscriptOf(p) == "@" || subscriptOf(p) == "*" }

func (x *expansion) joinIfStarred(p *syntax.Param, v value) (joined value) {
	if !p.Quoted || subscriptOf(p) == "@" || x.s == nil {
		return v
	}
	separator := " "
	if ifs, _ := x.s.vars.get("IFS"); len(ifs.value) == 1 && !ifs.removed {
		separator = ifs.value[0].first().lead()
		separator = separator[:min(len(separator), 1)]
	}
	for _, l := range v {
		joined = joined.or(one(l.join(separator)))
	}
	return joined
}

// selected returns the elements that a name and its subscript select. An alternative with none is unset.
func (x *expansion) selected(p *syntax.Param) value {
	if !x.dialect.IsPOSIX() {
		return x.get(x.s, p.Name)
	}
	if n, err := strconv.Atoi(p.Name); err == nil && n > 0 {
		return element(x.s.args, n-1)
	}
	v := x.variable(p.Name)
	switch {
	case selectsAll(p) && p.Index != nil:
		return noneIfUnset(v)
	case selectsAll(p) || p.Index == nil && x.dialect == shells.Zsh:
		return v
	case p.Index == nil:
		return element(v, 0)
	}
	index, _ := x.whole(*p.Index).members().first().known()
	if n, err := strconv.Atoi(index); err == nil {
		return element(v, n-boolToInt(x.dialect == shells.Zsh && n > 0))
	}
	return alternatives(v.members())
}

// noneIfUnset empties an array that the command never set, since arrays do not come from the environment.
func noneIfUnset(v value) (out value) {
	for _, l := range v {
		if len(l) == 1 && l[0].flagged(orphan) {
			l = list{l[0].notEmpty()}
		}
		out = append(out, l)
	}
	return out
}

func (x *expansion) variable(name string) value {
	switch name {
	case "@", "*":
		return x.s.args
	case "#":
		return count(x.s.args)
	case "0":
		return one(x.zero)
	case "BASH_SOURCE":
		if x.script != "" {
			return one(plain(x.script))
		}
		return one(x.zero)
	case "$", "!", "PPID", "BASHPID":
		return one(uniqueText("pid"))
	case "?", "-", "RANDOM", "SRANDOM", "SECONDS", "LINENO", "EPOCHSECONDS", "UID", "EUID", "OPTIND", "OSTYPE":
		return one(uniqueText("number"))
	}
	v := x.get(x.s, name)
	if x.script != "" && len(v) > 1 {
		// Which branches of a real script go together is not followed, so an empty one is no proof.
		return v.each(func(t text) text {
			if len(t) == 0 {
				return unknown("$" + name)
			}
			return t
		})
	}
	return v
}

func count(v value) (counts value) {
	for _, l := range v {
		if slices.ContainsFunc(l, func(t text) bool { return t.isMany() || len(t) > 0 && t.mayBeEmpty() }) {
			return one(uniqueText("number"))
		}
		counts = counts.or(one(plain(strconv.Itoa(len(l)))))
	}
	return counts
}

func element(v value, n int) (out value) {
	for _, l := range v {
		i := n
		if n < 0 {
			i += len(l)
		}
		switch {
		case len(v) == 1 && len(l) == 1 && i == 0:
			return v
		case 0 <= i && i < len(l):
			out = out.or(one(l[i]))
		case len(l) > 0 && (l[len(l)-1].isMany() || l[len(l)-1].has(hole)): // which may be several words
			out = out.or(one(l[len(l)-1]))
		default:
			out = out.or(value{nil})
		}
	}
	return out
}

func (x *expansion) operate(p *syntax.Param, v value) (out value) {
	switch {
	case p.Op == syntax.Plain:
		return v
	case p.Op == syntax.Length && selectsAll(p):
		return count(v)
	case p.Op == syntax.Slice && selectsAll(p):
		spec, _ := x.whole(p.Arg).members().first().known()
		for _, l := range v {
			if p.Index == nil {
				l = slices.Concat(list{x.zero}, l)
			}
			if from, to, ok := sliceBounds(spec, len(l)); ok {
				l = l[from:to]
			}
			out = out.or(value{l})
		}
		return out
	}
	withs := x.whole(p.With).members()
	for _, arg := range x.pattern(p.Arg).members() {
		for _, with := range withs {
			out = out.or(v.each(func(t text) text { return x.edit(p, t, arg, with) }))
		}
	}
	return out
}

func sliceBounds(spec string, length int) (from, to int, ok bool) {
	offset, size, hasSize := strings.Cut(spec, ":")
	from, err := strconv.Atoi(strings.Trim(offset, " ()"))
	if err != nil && offset != "" || spec == "" {
		return 0, 0, false
	}
	if from < 0 {
		from += length
	}
	if from < 0 || from > length {
		return 0, 0, true
	}
	if !hasSize {
		return from, length, true
	}
	n, err := strconv.Atoi(strings.Trim(size, " ()"))
	if n < 0 {
		return from, max(from, length+n), err == nil
	}
	return from, from + min(n, length-from), err == nil
}

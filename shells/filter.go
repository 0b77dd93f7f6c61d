package shells

import (
	"strings"

	"rmguard/shells/internal/pattern"
	"rmguard/shells/paths"
)

// Filter is an expression over a folder's entries, like find's. An entry is selected if it may reach a Take.
type Filter struct {
	Op          FilterOp
	Left, Right *Filter
	Pattern     string // of NameIs and PathIs
	Fold        bool   // Pattern ignores case
	Kind        paths.Kind
	Test        func(relative string) bool
}

// FilterOp is the operation of one node of a Filter.
type FilterOp uint8

// The filter operations.
const (
	Maybe FilterOp = iota // a test that is not worked out, such as age or size
	Always
	Never
	And
	Or
	Not // of Left
	NameIs
	PathIs
	KindIs
	Passes // Test
	Prune  // true, and the entry's contents are left alone
	Take   // selects the entry
)

// And returns a filter that tries next on what f lets through. A nil filter lets everything through.
func (f *Filter) And(next *Filter) *Filter {
	if f == nil {
		return next
	}
	if next == nil {
		return f
	}
	return &Filter{Op: And, Left: f, Right: next}
}

// Or returns a filter that tries next on what f turns down. A nil f is no alternative.
func (f *Filter) Or(next *Filter) *Filter {
	if f == nil {
		return next
	}
	return &Filter{Op: Or, Left: f, Right: next}
}

// Not returns the opposite of f.
func (f *Filter) Not() *Filter { return &Filter{Op: Not, Left: f} }

// Taken returns a filter that selects what f lets through.
func (f *Filter) Taken() *Filter { return f.And(&Filter{Op: Take}) }

// Narrowed returns f with one more test before each Take.
func (f *Filter) Narrowed(test *Filter) *Filter {
	if f == nil {
		return nil
	}
	if f.Op == Take {
		return test.Taken().Or(&Filter{Op: Always})
	}
	narrowed := *f
	narrowed.Left, narrowed.Right = f.Left.Narrowed(test), f.Right.Narrowed(test)
	return &narrowed
}

// trial is a Filter's run on one entry, in a logic where a test may be both true and false.
type trial struct {
	shown, relative string
	kind            paths.Kind
	// ruledOut, if set, stands for an entry of which nothing is known but that it matches none of these name patterns.
	ruledOut      func(pattern string) bool
	taken, pruned bool
}

func (t *trial) run(f *Filter, certain bool) (mayPass, mayFail bool) {
	switch f.Op {
	case Always:
		return true, false
	case Never:
		return false, true
	case And:
		if mayPass, mayFail = t.run(f.Left, certain); mayPass {
			pass, fail := t.run(f.Right, certain && !mayFail)
			return pass, fail || mayFail
		}
		return false, true
	case Or:
		if mayPass, mayFail = t.run(f.Left, certain); mayFail {
			pass, fail := t.run(f.Right, certain && !mayPass)
			return pass || mayPass, fail
		}
		return true, false
	case Not:
		mayFail, mayPass = t.run(f.Left, certain)
		return mayPass, mayFail
	case Prune:
		t.pruned = t.pruned || certain
		return true, false
	case Take:
		t.taken = true
		return true, false
	case Maybe:
		return true, true
	}
	if t.ruledOut != nil {
		return f.Op != NameIs || !t.ruledOut(f.Pattern), true
	}
	passes := t.test(f)
	return passes, !passes
}

func (t *trial) test(f *Filter) bool {
	switch f.Op {
	case KindIs:
		return t.kind == f.Kind
	case Passes:
		return f.Test(t.relative)
	}
	subject := t.relative
	if f.Op == PathIs || subject == "" {
		subject = ShownPath(t.shown, t.relative)
	}
	if f.Op == NameIs {
		subject = strings.TrimSuffix(subject, "/")
		subject = subject[strings.LastIndexByte(subject, '/')+1:]
	}
	if f.Fold {
		return pattern.Match(strings.ToLower(f.Pattern), strings.ToLower(subject))
	}
	return pattern.Match(f.Pattern, subject)
}

// ShownPath is how a search prints an entry, given how it prints its starting folder.
func ShownPath(shown, relative string) string {
	if shown == "" || relative == "" || strings.HasSuffix(shown, "/") {
		return shown + relative
	}
	return shown + "/" + relative
}

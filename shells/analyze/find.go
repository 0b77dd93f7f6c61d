package analyze

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/paths"
)

// maxFindTerms bounds an expression, whose tree is walked by recursion. The terms after it are not filters.
const maxFindTerms = 2000

func isFindAction(arg string) bool { return inSet("-delete -exec -execdir -ok -okdir", arg) }

func find(e *evaluator, c call) outcome {
	args, follow := c.args, false
	var pick shells.Selection
	for ; len(args) > 0 && inSet("-H -L -P -E -x -s -d -O1 -O2 -O3 --", args[0].lead()); args = args[1:] {
		follow, pick.FollowLinks = follow || args[0].is("-H") || args[0].is("-L"), pick.FollowLinks || args[0].is("-L")
	}
	var roots list
	for ; len(args) > 0 && !strings.HasPrefix(args[0].lead(), "-") && !args[0].is("(") && !args[0].is("!"); args = args[1:] {
		roots = append(roots, args[0])
	}
	if roots == nil {
		roots = plainList(".")
	}

	// Each action selects something else, so the expression is read once for each.
	s := c.s
	for action, last := 0, 0; action <= last && s != nil && e.spend(len(args)/4); action++ {
		p := findParser{args: args, wanted: action, pick: pick, extended: c.args.indexOf("-E", "-regextype") >= 0}
		p.pick.MaxDepth = shells.AnyDepth
		p.pick.Filter = p.expression()
		if last = p.actions - 1; p.actions == 0 {
			p.pick.Filter, p.action = p.pick.Filter.Taken(), plainList("-print")
		}
		verb := p.action[0].lead()
		if !isFindAction(verb) && !e.captured {
			continue
		}
		var results list
		for _, root := range roots {
			results = append(results, e.searches(s, root, p.pick, follow || p.pick.FollowLinks)...)
		}
		switch {
		case verb == "-delete":
			for _, result := range results {
				s = e.delete(s, result, shells.Effect{})
			}
		case isFindAction(verb):
			s = e.runForEachItem(p.action[1:], "{}", results, s)
		case verb == "-print" || verb == "-print0":
			s = e.print(s, results...)
		default:
			s = e.printUnknown(s)
		}
	}
	return either(s)
}

type findParser struct {
	args            list
	terms           int
	actions, wanted int
	action          list // the wanted one, with its arguments
	pick            shells.Selection
	extended        bool
}

func (p *findParser) take(words ...string) bool {
	if len(p.args) == 0 || p.args[:1].indexOf(words...) < 0 {
		return false
	}
	p.args = p.args[1:]
	return true
}

func (p *findParser) next() text {
	arg := p.args.first()
	p.args = p.args[min(1, len(p.args)):]
	return arg
}

func (p *findParser) expression() *shells.Filter {
	filter := p.conjunction()
	for {
		switch {
		case p.take("-o", "-or"):
			filter = filter.Or(p.conjunction())
		case p.take(","):
			filter = filter.And(&shells.Filter{Op: shells.Never}).Or(p.conjunction())
		default:
			return filter
		}
	}
}

func (p *findParser) conjunction() *shells.Filter {
	filter := &shells.Filter{Op: shells.Always}
	for len(p.args) > 0 && p.args[:1].indexOf("-o", "-or", ",", ")") < 0 {
		if !p.take("-a", "-and") {
			filter = filter.And(p.term())
		}
	}
	return filter
}

func (p *findParser) term() *shells.Filter {
	if p.terms++; p.terms > maxFindTerms {
		if i := p.args.indexOf("-delete", "-exec", "-execdir", "-ok", "-okdir"); i != 0 {
			p.args = p.args[max(i, boolToInt(i < 0)*len(p.args)):]
			return &shells.Filter{Op: shells.Maybe}
		}
	}
	if p.take("!", "-not") {
		return p.term().Not()
	}
	if p.take("(") {
		inner := p.expression()
		p.take(")")
		return inner
	}
	start := p.args
	word := p.next().lead()
	op := shells.Always
	switch word {
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-regex", "-iregex":
		return p.nameTest(word, p.next())
	case "-type", "-xtype":
		return findType(p.next().lead())
	case "-lname", "-ilname":
		p.next()
		return kindIs(paths.Link).And(&shells.Filter{Op: shells.Maybe})
	case "-maxdepth":
		p.pick.MaxDepth = depthOr(p.next(), shells.AnyDepth)
	case "-mindepth":
		p.pick.MinDepth = depthOr(p.next(), 0)
	case "-follow":
		p.pick.FollowLinks = true
	case "-prune":
		if op = shells.Prune; start.indexOf("-delete") >= 0 { // which implies -depth, and so turns -prune off
			op = shells.Always
		}
	case "-empty", "-false": // deleting what is empty loses nothing
		op = shells.Never
	case "-size":
		if op = shells.Maybe; inSet("0 0c", p.next().lead()) {
			op = shells.Never
		}
	case "-regextype":
		p.next()
	case "-depth", "-d", "-xdev", "-mount", "-true", "-quit", "-noleaf", "-daystart", "-ignore_readdir_race":
	case "-exec", "-execdir", "-ok", "-okdir":
		for last := text(nil); len(p.args) > 0 && !p.args[0].is(";") && (!p.args[0].is("+") || !last.is("{}")); {
			last = p.next()
		}
		defer p.next()
		return p.act(start, shells.Maybe)
	case "-printf", "-fprint", "-fprint0", "-fls":
		p.next()
		return p.act(start, shells.Always)
	case "-delete", "-print", "-print0", "-ls":
		return p.act(start, shells.Always)
	default:
		if op = shells.Maybe; strings.HasPrefix(word, "-") && !inSet("-readable -writable -executable -nouser -nogroup", word) {
			p.next()
		}
	}
	return &shells.Filter{Op: op}
}

// act notes the action that has just been read, and returns it as a filter with the given result.
func (p *findParser) act(start list, result shells.FilterOp) *shells.Filter {
	filter := &shells.Filter{Op: result}
	if p.actions++; p.actions-1 != p.wanted {
		return filter
	}
	p.action = start[:len(start)-len(p.args)]
	return (&shells.Filter{Op: shells.Take}).And(filter)
}

func (p *findParser) nameTest(option string, arg text) *shells.Filter {
	test := &shells.Filter{Op: shells.PathIs, Fold: option[1] == 'i'}
	test.Pattern = arg.render(func(p piece) string {
		if p.kind == hole || p.kind == found {
			return "*"
		}
		return p.text
	})
	if option == "-name" || option == "-iname" {
		test.Op = shells.NameIs
	} else if strings.HasSuffix(option, "regex") {
		source := arg.String()
		if !p.extended {
			source = strings.NewReplacer("+", `\+`, "?", `\?`).Replace(source)
		}
		test.Pattern = pattern.FromRegexp("^"+source+"$", !p.extended)
	}
	if arg.has(hole, found) {
		if strings.Trim(test.Pattern, "*") == "" && !arg.has(wildcard) && !arg.contains("*") {
			test.Pattern = "{name}" // one name, though not known which
		}
		return test.And(&shells.Filter{Op: shells.Maybe})
	}
	return test
}

func findType(letters string) (filter *shells.Filter) {
	for letter := range strings.SplitSeq(letters, ",") {
		kind := paths.Special
		switch letter {
		case "f":
			kind = paths.File
		case "d":
			kind = paths.Dir
		case "l":
			kind = paths.Link
		case "":
			return &shells.Filter{Op: shells.Maybe}
		}
		filter = filter.Or(kindIs(kind))
	}
	return filter
}

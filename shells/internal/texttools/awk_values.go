package texttools

import (
	"strconv"
	"strings"

	"rmguard/shells/internal/awkscript"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sedscript"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

func (r *awkRun) values(nodes []*awkscript.Node) (values []sym.Value) {
	for _, n := range nodes {
		values = append(values, r.value(n))
	}
	return values
}

// value works out an expression, and runs the commands in it.
func (r *awkRun) value(n *awkscript.Node) sym.Value {
	if !r.Spend(1) || r.s == nil {
		return sym.One(nil)
	}
	switch n.Op {
	case awkscript.Constant, awkscript.Regexp:
		return sym.One(r.Decode(n.Text))
	case awkscript.Variable:
		return r.variable(n)
	case awkscript.Field:
		return r.field(n.Args[0])
	case awkscript.Concat:
		joined := sym.Concatenated(r.values(n.Args)...)
		r.Spend(len(joined) * joined[0].First().Size() / 64)
		return joined
	case awkscript.Assign:
		return r.assign(n)
	case awkscript.Call:
		return r.call(n)
	case awkscript.If:
		r.value(n.Args[0])
		return r.value(n.Args[1]).Or(r.value(n.Args[2]))
	case awkscript.Getline:
		r.getline(n)
	default:
		r.values(n.Args)
	}
	return sym.One(sym.Number())
}

func (r *awkRun) variable(n *awkscript.Node) sym.Value {
	switch {
	case n.Text == "ENVIRON" && len(n.Args) == 1:
		return r.Get(r.s, r.value(n.Args[0]).Members().First().Argument())
	case n.Text == "FILENAME":
		return sym.One(sym.SomeName(n.Text))
	case wordset.Has("NR FNR NF", n.Text):
		return sym.One(sym.Number())
	case r.variables[n.Text] == nil:
		return sym.One(nil)
	}
	return r.variables[n.Text]
}

// fields cuts the record. A path is taken to hold no separator, unless that is one that most paths hold.
func (r *awkRun) fields() (fields sym.List, counted bool) {
	separator, known := r.variables["FS"].Members().First().Known()
	switch {
	case separator == "" || separator == " ":
		return r.record.Words(" \t"), known
	case len(separator) == 1:
		return r.record.Split(separator), !r.record.IsMany() || !strings.ContainsAny(separator, "/._-")
	}
	return r.record.Replace(separator, sym.Plain("\n")).Split("\n"), !strings.ContainsAny(separator, `[+*|\`)
}

// field may be any of the fields when its number is worked out at run time.
func (r *awkRun) field(number *awkscript.Node) sym.Value {
	if number.Text == "0" {
		return sym.One(r.record)
	}
	fields, counted := r.fields()
	n, err := strconv.Atoi(number.Text)
	if number.Text == "NF" {
		if separator := r.variables["FS"].Members().First(); separator.Is("/") && r.record.IsMany() {
			return sym.One(r.LastName(r.record))
		}
		n, err = len(fields), nil
	}
	_, isKnown := r.record.Known()
	switch {
	case !counted, fields[:min(max(n, 0), len(fields))].Join("").Has(sym.Hole):
	case err != nil:
		return sym.Alternatives(append(fields, nil))
	case 0 < n && n <= len(fields):
		return sym.One(fields[n-1])
	case track.IsOrigin(r.record):
		return sym.One(r.record)
	case isKnown || r.record.IsMany(): // the rest of a name with blanks, which the field before it stands for
		return sym.One(nil)
	}
	return r.reworkedValue(sym.List{r.record})
}

func (r *awkRun) reworkedValue(texts sym.List) sym.Value {
	reworked := r.UnfollowedOutput(r.s, texts)
	reworked[0] = reworked[0].NotEmpty()
	return sym.Alternatives(reworked)
}

func (r *awkRun) assign(n *awkscript.Node) sym.Value {
	target := n.Args[0]
	v := r.value(n.Args[1])
	switch {
	case target.Op == awkscript.Field:
		r.assignField(target.Args[0], v.Members().First())
	case n.Text == "[]":
		// An array is one variable that holds its values, and those of its keys that are paths.
		kept := v
		for _, key := range r.values(target.Args) {
			if !key.Members().First().Has(sym.Unique) {
				kept = kept.Or(key)
			}
		}
		r.variables[target.Text] = r.variables[target.Text].Or(kept)
	case r.unsure > 0:
		r.variables[target.Text] = r.variables[target.Text].Or(v)
	default:
		r.variables[target.Text] = v
	}
	r.Spend(r.variables[target.Text].Weight())
	return v
}

func (r *awkRun) assignField(number *awkscript.Node, t sym.Text) {
	fields, _ := r.fields()
	if n, err := strconv.Atoi(number.Text); err == nil && n == 0 {
		r.record = t
	} else if 0 < n && n <= len(fields) {
		fields[n-1] = t
		r.record = sym.Trimmed(fields.Join(" "), " ", true, false)
	}
}

func (r *awkRun) call(n *awkscript.Node) sym.Value {
	switch f, isDefined := r.functions[n.Text]; {
	case isDefined:
		return r.callDefined(n, f)
	case len(n.Args) == 0:
	case n.Text == "system":
		r.runEach(n.Args[0])
	case n.Text == "sprintf":
		return r.formatted(n.Args)
	case n.Text == "substr" && len(n.Args) == 2:
		// Whoever cuts from some place to the end is dropping the columns.
		return r.value(n.Args[0]).FlatMap(func(t sym.Text) sym.Value {
			if columns, path := t.CutColumns(); columns != nil {
				return sym.One(path)
			}
			return r.reworkedValue(sym.List{t})
		})
	case n.Text == "sub" || n.Text == "gsub":
		if !r.substituteExactly(n) {
			r.substitute(n.Args)
		}
	case n.Text == "split" && len(n.Args) > 1:
		r.variables[n.Args[1].Text] = r.reworkedValue(r.value(n.Args[0]).Members())
	case !wordset.Has("length index match int close rand", n.Text):
		return r.reworkedValue(sym.Concatenated(r.values(n.Args)...).Members())
	}
	return sym.One(sym.Number())
}

// callDefined does not enter a function that is running already, since its first round shows what it does.
func (r *awkRun) callDefined(n *awkscript.Node, f awkscript.Function) sym.Value {
	for i, arg := range r.values(n.Args)[:min(len(n.Args), len(f.Parameters))] {
		r.variables[f.Parameters[i].Text] = arg
	}
	delete(r.functions, n.Text)
	delete(r.variables, awkscript.Result)
	r.unsure++ // any of its returns may be the one
	r.statement(f.Body)
	r.unsure--
	r.functions[n.Text] = f
	return r.variables[awkscript.Result].OrNone()
}

// substituteExactly follows sub and gsub on a record or a field that is known, and reports whether it could.
func (r *awkRun) substituteExactly(call *awkscript.Node) bool {
	args := call.Args
	isOnField := len(args) == 3 && args[2].Op == awkscript.Field
	isOnRecord := len(args) == 2
	isFollowed := isOnField || isOnRecord
	if !isFollowed || args[0].Op != awkscript.Regexp || args[1].Op != awkscript.Constant {
		return false
	}
	subject := sym.One(r.record)
	if isOnField {
		subject = r.value(args[2])
	}
	with, isKnown := r.Decode(args[1].Text).Known()
	matches, isExact := matchesIn(r.Evaluator, compile(args[0].Text, false), subject.Members().First())
	if !isExact || !isKnown || len(subject) != 1 {
		return false
	}
	changed := substituted(subject[0].First(), matches, with, call.Text == "gsub")
	if isOnField {
		r.assignField(args[2].Args[0], changed)
	} else {
		r.record = changed
	}
	return true
}

// substitute follows sub and gsub where they drop columns. Any other change keeps the old text as one of the outcomes.
func (r *awkRun) substitute(args []*awkscript.Node) {
	if len(args) == 3 && args[2].Op == awkscript.Variable {
		old := r.value(args[2])
		r.variables[args[2].Text] = old.Or(r.reworkedValue(old.Members()))
	} else if columns, path := r.record.CutColumns(); columns != nil && sedscript.MatchesFront(args[0].Text) {
		r.record = path
	}
}

func (r *awkRun) runEach(command *awkscript.Node) {
	commands := r.value(command).Members()
	input := r.Stdin
	r.Stdin = nil
	for _, each := range commands {
		r.runCommand(each)
	}
	r.Stdin = input
}

func (r *awkRun) formatted(args []*awkscript.Node) sym.Value {
	return sym.Combine(r.values(args), func(parts sym.List) sym.Value {
		format := strings.ReplaceAll(r.Encode(parts[0]), `\`, `\\`)
		if strings.Contains(format, "%c") { // the usual way to print a NUL or a quote
			format, parts = withCharacters(format, parts)
		}
		return sym.One(r.Decode(r.Encode(Formatted(format, parts[1:min(len(parts), 1+strings.Count(format, "%"))]))))
	})
}

// withCharacters turns each %c into %s, and the number that goes with it into its character.
func withCharacters(format string, parts sym.List) (string, sym.List) {
	for i, spec := range strings.Split(format, "%") {
		if i > 0 && i < len(parts) && strings.HasPrefix(spec, "c") {
			if code, err := strconv.Atoi(parts[i].Argument()); err == nil {
				parts[i] = sym.Plain(string(rune(code)))
			}
		}
	}
	return strings.ReplaceAll(format, "%c", "%s"), parts
}

// getline runs a command, and gives a variable or the record what it prints.
func (r *awkRun) getline(n *awkscript.Node) {
	o, printed := r.Capture(r.s, func(s *flow.State) flow.Outcome {
		r.s = s
		r.runEach(n.Args[0])
		return flow.Success(r.s)
	})
	lines := printed.OK.Members()
	r.s = o.OK
	if len(n.Args[1].Args) > 0 {
		r.variables[n.Args[1].Args[0].Text] = sym.Alternatives(lines)
	} else {
		r.record = lines.First()
	}
}

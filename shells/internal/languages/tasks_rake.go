package languages

import (
	"cmp"
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// Rake runs the Rakefile, and then the tasks that are asked for.
func Rake(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-f -I -r --rakefile")
	if o.Has("-n -T -P -D -h -V --dry-run --tasks --prereqs --help --version") {
		return eval.UnknownProgram(e, c)
	}
	file, given := o.Value("-f --rakefile")
	if !given {
		file = sym.Plain("Rakefile")
	}
	e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		e.RakeTasks = o.Operands
		if len(o.Operands) == 0 {
			e.RakeTasks = sym.PlainList("default")
		}
		return Interpret(e, shells.Ruby, nil, sym.List{file}, s)
	})
	return eval.UnknownProgram(e, c)
}

// keepRakeTask keeps the names of a task's prerequisites, and then its block.
func keepRakeTask(x *eval.Expansion, a Arguments) sym.Value {
	if x.RakeTasks == nil {
		return nil
	}
	name := a.get(0, "").Members().First()
	steps := sym.List(nil)
	if r := cmp.Or(sym.Unbox[*sym.Record](name), &a.Named); len(r.Keys) > 0 {
		name = sym.Plain(r.Keys[0])
		steps = slices.Clip(r.Values[0].Texts())
	}
	if f := a.callback(); f != nil {
		steps = append(steps, sym.Box(f))
	}
	x.State = x.State.Remember(flow.RakeTask(x.State.Recall(flow.RakeNamespace).Members().First().String()+name.String()), sym.Value{steps})
	return sym.Value{nil}
}

func runNamespace(x *eval.Expansion, a Arguments) sym.Value {
	outer := x.State.Recall(flow.RakeNamespace)
	x.State = x.State.Remember(flow.RakeNamespace, sym.One(sym.Concat(outer.Members().First(), a.get(0, "").Members().First(), sym.Plain(":"))))
	result := runCallback(x, a)
	x.State = x.State.Remember(flow.RakeNamespace, outer)
	return result
}

// runRakeTasks runs the tasks that were asked for, each after its prerequisites.
func runRakeTasks(x *eval.Expansion) {
	var run func(steps sym.List)
	run = func(steps sym.List) {
		for _, step := range steps {
			if runCallback(x, Arguments{At: []sym.Value{sym.One(step)}}) == nil {
				task := flow.RakeTask(step.String())
				more := x.State.Recall(task).Members()
				x.State = x.State.Remember(task, nil) // each runs once
				run(more)
			}
		}
	}
	run(x.RakeTasks)
}

package recipes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/yaml"
)

type taskfile struct {
	Host
	root  *yaml.Node
	calls int
	steps []Step
}

// taskScope holds the variables that one call of a task sees.
type taskScope struct {
	*taskfile
	variables map[string]string
}

// Task returns the steps of a call of Task. Its words are tasks and NAME=value pairs; passedOn is what follows "--".
func Task(text string, words, passedOn []string, host Host) []Step {
	f := &taskfile{Host: host, root: yaml.Read(text)}
	global := taskScope{f, map[string]string{
		"ROOT_DIR": host.Dir, "TASKFILE_DIR": host.Dir, "TASK_DIR": host.Dir, "USER_WORKING_DIR": host.Cwd,
		"CLI_ARGS": strings.Join(passedOn, " "),
	}}
	given := map[string]string{}
	var names []string
	for _, word := range words {
		if name, value, assigns := strings.Cut(word, "="); assigns {
			given[name] = value
		} else {
			names = append(names, word)
		}
	}
	global = global.with(f.root.Get("env"), given).with(f.root.Get("vars"), given)
	if names == nil {
		names = []string{"default"}
	}
	for _, name := range names {
		global.call(name, global)
	}
	return f.steps
}

// with returns a scope that has more variables. Those that are given win.
func (s taskScope) with(definitions *yaml.Node, given map[string]string) taskScope {
	s.variables = maps.Clone(s.variables)
	maps.Copy(s.variables, given)
	for _, definition := range definitions.Members {
		_, isGiven := given[definition.Key]
		switch command := definition.Get("sh").Text; {
		case isGiven:
		case command != "":
			s.variables[definition.Key] = s.Output(s.fill(command))
		case definition.Members != nil:
			s.variables[definition.Key] = strings.Join(s.texts(definition), " ")
		default:
			s.variables[definition.Key] = s.fill(definition.Text)
		}
	}
	return s
}

func (s taskScope) texts(list *yaml.Node) (texts []string) {
	for _, item := range list.Members {
		texts = append(texts, s.fill(item.Text))
	}
	return texts
}

func (f *taskfile) find(name string) *yaml.Node {
	for _, task := range f.root.Get("tasks").Members {
		hasAlias := slices.ContainsFunc(task.Get("aliases").Members, func(alias *yaml.Node) bool { return alias.Text == name })
		if task.Key == name || hasAlias {
			return task
		}
	}
	return &yaml.Node{}
}

// call adds the steps of a task, as if it were out of date. It starts from the global variables and its caller's vars.
func (s taskScope) call(name string, global taskScope) {
	if s.calls++; s.calls > maxCalls {
		return
	}
	task := s.find(name)
	s = s.with(task.Get("env"), nil).with(task.Get("vars"), nil)
	model := Step{Dir: s.fill(task.Get("dir").Text)}
	for _, variable := range slices.Concat(s.root.Get("env").Members, task.Get("env").Members) {
		model.Env = append(model.Env, variable.Key+"="+s.variables[variable.Key])
	}
	for _, dependency := range task.Get("deps").Members {
		global.with(&yaml.Node{}, s.varsOf(dependency)).call(s.fill(cmp.Or(dependency.Text, dependency.Get("task").Text)), global)
	}
	commands := slices.Concat(task.Get("cmds").Items(), task.Get("cmd").Items())
	if task.Text != "" || len(task.Members) > 0 && task.Members[0].Key == "" {
		commands = task.Items()
	}
	for _, command := range commands {
		for _, round := range s.rounds(command.Get("for")) {
			round.add(command, model, global)
		}
	}
}

func (s taskScope) varsOf(call *yaml.Node) map[string]string {
	inner, given := s.with(call.Get("vars"), nil), map[string]string{}
	for _, definition := range call.Get("vars").Members {
		given[definition.Key] = inner.variables[definition.Key]
	}
	return given
}

// rounds returns a scope for each item of a command's "for", or the one scope of a plain command.
func (s taskScope) rounds(loop *yaml.Node) (scopes []taskScope) {
	items := s.texts(loop)
	switch name := loop.Get("var").Text; {
	case name != "":
		items = strings.Fields(s.variables[name])
	case loop.Text != "":
		items = []string{s.Unknown(loop.Text)}
	case items == nil:
		return []taskScope{s}
	}
	for _, item := range items[:min(len(items), maxCalls)] {
		scopes = append(scopes, s.with(&yaml.Node{}, map[string]string{cmp.Or(loop.Get("as").Text, "ITEM"): item}))
	}
	return scopes
}

func (s taskScope) add(command *yaml.Node, step Step, global taskScope) {
	for _, key := range [...]string{"defer", "cmd"} {
		if inner := command.Get(key); inner.Key != "" {
			command = inner
		}
	}
	if name := command.Get("task").Text; name != "" {
		global.with(&yaml.Node{}, s.varsOf(command)).call(s.fill(name), global)
	} else if len(s.steps) < maxCalls {
		step.Line, step.Command = command.Line, s.fill(command.Text)
		s.steps = append(s.steps, step)
	}
}

// fill works out the templates that name a variable, perhaps with a default.
func (s taskScope) fill(text string) string {
	return fillIn(text, func(template string) string {
		value := ""
		for stage := range strings.SplitSeq(template, "|") {
			function, argument, _ := strings.Cut(strings.TrimSpace(stage), " ")
			switch function {
			case "default":
				fallback, subject, _ := strings.Cut(argument, " .")
				if subject != "" {
					value = s.operand("." + subject)
				}
				value = cmp.Or(value, s.operand(fallback))
			case "env":
				value = s.operand("." + strings.Trim(argument, `"`))
			case "shellQuote", "q", "quote":
				value = shells.Bash.Quote(cmp.Or(value, s.operand(argument)))
			default:
				if value = s.operand(function); argument != "" {
					return s.Unknown(template)
				}
			}
		}
		if value == "" && !strings.Contains(template, "|") && strings.HasPrefix(template, ".") {
			if _, defined := s.variables[template[1:]]; !defined {
				return s.undefined(template[1:])
			}
		}
		return value
	})
}

// undefined is a variable that nothing in the file sets, which a file that it reads still may.
func (s taskScope) undefined(name string) string {
	if s.root.Get("dotenv").Members != nil || s.root.Get("includes").Members != nil {
		return s.Unknown(name)
	}
	mark, _ := s.Getenv(name)
	return mark
}

func (s taskScope) operand(word string) string {
	name, isVariable := strings.CutPrefix(word, ".")
	switch value, defined := s.variables[name]; {
	case strings.HasPrefix(word, `"`):
		return strings.Trim(word, `"`)
	case !isVariable:
		return s.Unknown(word)
	case defined:
		return value
	}
	if value, isSet := s.Getenv(name); isSet {
		return value
	}
	return ""
}

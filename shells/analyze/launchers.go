package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
)

// tmux runs a command in a new pane, or types one into a shell whose folder is not known.
func tmux(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-L -S -f")
	verb := o.operands.first().lead()
	rest := leadingOptions(o.operands[min(1, len(o.operands)):], "-s -n -t -c -x -y -e -l -F")
	code, s := rest.operands.join(" "), c.s
	switch {
	case inSet("send-keys send", verb):
		code = value{rest.operands}.each(func(key text) text {
			if key.is("Enter") || key.is("C-m") {
				return plain("\n")
			}
			return key
		})[0].join("")
		if !hasDeleteWord(code.String()) { // the pane may hold any program
			return unknownProgram(e, c)
		}
		s = s.with(func(s *state) { s.cwd = []text{someName("the pane's folder")} })
	case !inSet("new new-session new-window neww split-window splitw run run-shell", verb):
		return unknownProgram(e, c)
	}
	for _, dir := range rest.values("-c") {
		s = e.enter(s, dir, false).ok
	}
	return either(c.s.after(e.join(s, e.settle(e.runShellText(shells.Bash, code, nil, s)))))
}

// eachAsScript is a program whose arguments are each a shell command.
func eachAsScript(e *evaluator, c call) outcome {
	o, s := getopt(c.args, "-p -s -c -n -w -r --prepare --setup --cleanup --names --warmup --runs"), c.s
	if c.name == "hyperfine" {
		o.operands = slices.Concat(o.values("-s -p -c --setup --prepare --cleanup"), o.operands)
	}
	for _, code := range o.operands {
		s = e.join(s, e.settle(e.runShellText(shells.Bash, code, nil, s)))
	}
	return unknownProgram(e, call{s: s})
}

func callsSystem(arg string) bool { return strings.Contains(arg, "system") }

// awk runs what its program gives to system. Whatever there is not a string is unknown.
func awk(e *evaluator, c call) outcome {
	program := e.encode(getopt(c.args, "-F -v -f").operands.first())
	var command text
	depth, s := 0, c.s
	for i := 0; i < len(program) && callsSystem(program); i++ {
		switch {
		case program[i] == '"':
			start := i + 1
			for i++; i < len(program) && program[i] != '"'; i++ {
				i += boolToInt(program[i] == '\\')
			}
			command = concat(command, e.decode(strings.ReplaceAll(program[start:min(i, len(program))], `\"`, `"`)))
		case depth == 0:
			if strings.HasPrefix(program[i:], "system(") {
				command, depth, i = nil, 1, i+len("system")
			}
		case program[i] == ')' && depth == 1:
			depth, s = 0, e.join(s, e.settle(e.runShellText(shells.Bash, command, nil, s)))
		case program[i] != ' ':
			if depth += boolToInt(program[i] == '(') - boolToInt(program[i] == ')'); len(command) == 0 || command[len(command)-1].kind != hole {
				command = concat(command, someName("a field"))
			}
		}
	}
	return either(e.printUnknown(s))
}

// alias keeps a definition for later commands. Whether the shell expands aliases is not followed, so both are judged.
func alias(_ *evaluator, c call) outcome {
	for _, definition := range c.args {
		if name, _, found := strings.Cut(definition.lead(), "="); found {
			c.s = c.s.bind(aliasPrefix+name, variable{value: one(definition.after(len(name) + 1))})
		}
	}
	return success(c.s)
}

func (e *evaluator) runAlias(name string, args list, s *state) (o outcome) {
	defined, _ := s.vars.get(aliasPrefix + name)
	for _, code := range defined.value.members() {
		line := slices.Concat(list{code}, value{args}.each(quoted)[0]).join(" ")
		o = e.merge(o, e.runText(e.dialect, line, s.bind(aliasPrefix+name, variable{})))
	}
	return o
}

package runners

import (
	"path"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

// StartsCommand is true of the subcommands that start a command in a container.
func StartsCommand(arg string) bool { return wordset.Has("run exec up", arg) }

const dockerValued = "-v -e -w -u -p -m -l -h -a -c -H -f --volume --mount --env --env-file --workdir --user --publish " +
	"--name --network --net --entrypoint --platform --memory --cpus --label --hostname --add-host " +
	"--cap-add --cap-drop --device --gpus --link --pull --restart --security-opt --shm-size --tmpfs " +
	"--ulimit --userns --volumes-from --pid --ipc --dns --expose --group-add --log-driver --log-opt " +
	"--runtime --sysctl --cidfile --context --host --config --file --project-name --profile " +
	"--project-directory --index --detach-keys --log-level --ansi --progress --parallel --ip " +
	"--stop-signal --stop-timeout --health-cmd --cgroupns --label-file"

// Docker runs the container's command on another machine, which reaches this one only through its mounts.
func Docker(e *eval.Evaluator, c eval.Call) flow.Outcome {
	project := getopt.Leading(c.Args, dockerValued)
	isCompose := strings.HasSuffix(c.Name, "-compose") || project.Operands.First().Is("compose")
	if project.Operands.First().Is("compose") || project.Operands.First().Is("container") {
		project = getopt.Leading(project.Operands[1:], dockerValued)
	}
	args := project.Operands
	verb := args.First().Lead()
	if !StartsCommand(verb) {
		return eval.UnknownProgram(e, c)
	}
	o := getopt.Leading(args[1:], dockerValued)
	hasProject := isCompose && e.Container == nil
	switch {
	case len(o.Operands) == 0:
	case verb == "up" && hasProject: // only the services that are named
		for _, service := range getopt.Read(args[1:], "-t --timeout --scale --exit-code-from --pull").Operands {
			runContainer(e, withService(e, c.State, project, getopt.Options{Operands: sym.List{service}}, "run"), c.State)
		}
	case hasProject:
		runContainer(e, withService(e, c.State, project, o, verb), c.State)
	case verb != "up":
		runContainer(e, o, c.State)
	}
	return eval.UnknownProgram(e, c)
}

// runContainer is given the options of docker run, whose first operand is the image.
func runContainer(e *eval.Evaluator, o getopt.Options, s *flow.State) {
	isCleared := func(word sym.Text) bool { return len(word) == 0 }
	argv := slices.Concat(slices.DeleteFunc(o.Values("--entrypoint"), isCleared), o.Operands[1:])
	workdir, _ := o.Value("-w --workdir")
	var env sym.List
	for _, pair := range o.Values("-e --env") {
		if !pair.Contains("=") {
			pair = sym.Concat(pair, sym.Plain("="), e.Get(s, pair.Lead()).Members().First())
		}
		env = append(env, pair)
	}
	inside := &track.Container{Mounts: mountsOf(e, s, o)}
	runElsewhere(e, inside, workdir, s, func(s *flow.State) { e.RunWithPairs(slices.Concat(env, argv), s) })
}

func mountsOf(e *eval.Evaluator, s *flow.State, o getopt.Options) (mounts []track.Mount) {
	add := func(host, inside sym.Text, readOnly bool) {
		isPath := len(host) > 0 && (e.IsRooted(host) || host[0].Kind == sym.Hole || strings.HasPrefix(host.Lead(), "."))
		// A name that is no path is a volume, which is not among this machine's files.
		mayWriteHere := isPath && !readOnly && e.Container == nil
		if at, known := inside.Known(); known && mayWriteHere && strings.HasPrefix(at, "/") {
			for _, cwd := range s.Cwd {
				mounts = append(mounts, track.Mount{Host: e.Absolute(cwd, host), Inside: path.Clean(at)})
			}
		}
	}
	for _, volume := range o.Values("-v --volume") {
		parts := volume.Split(":")
		if len(parts) > 2 && len(parts[0].Lead()) == 1 && e.IsRooted(volume) && volume.Lead()[0] != '/' {
			parts = slices.Concat(sym.List{parts[:2].Join(":")}, parts[2:])
		}
		if len(parts) > 1 {
			add(parts[0], parts[1], len(parts) > 2 && parts[2].Split(",").IndexOf("ro") >= 0)
		}
	}
	for _, spec := range o.Values("--mount") {
		fields := spec.Split(",")
		field := func(keys string) sym.Text {
			for _, f := range fields {
				if key, _, found := strings.Cut(f.Lead(), "="); found && wordset.Has(keys, key) {
					return f.After(len(key) + 1)
				}
			}
			return nil
		}
		add(field("source src"), field("target dst destination"), fields.IndexOf("ro", "readonly", "ro=true", "readonly=true") >= 0)
	}
	return mounts
}

// runElsewhere starts from no variables and a folder that names nothing here.
func runElsewhere(e *eval.Evaluator, c *track.Container, workdir sym.Text, s *flow.State, run func(*flow.State)) {
	e.Subshell(s, func(s *flow.State) flow.Outcome {
		// A file on standard input is this machine's, so it is read before the other one is entered.
		e.Stdin = e.InputWithFileText(s)
		e.Container, e.Captured = c, false
		if !strings.HasPrefix(workdir.Lead(), "/") {
			workdir = sym.Concat(sym.Plain("/"), sym.UniqueText("workdir"))
		}
		run(&flow.State{Cwd: []sym.Text{workdir}, Args: sym.Value{nil}, Files: s.Files, MayHaveSetVariables: true})
		return flow.Either(s)
	})
}

// Kubectl runs a command in a pod, where only a pack can see it.
func Kubectl(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if i := c.Args.IndexOf("--"); i >= 0 && c.Args[:i].IndexOf("exec", "run") >= 0 {
		runElsewhere(e, &track.Container{}, nil, c.State, func(s *flow.State) { e.RunArgv(c.Args[i+1:], s) })
	}
	return eval.UnknownProgram(e, c)
}

// Heroku runs a command beside the app, where only a pack can see it.
func Heroku(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !c.Args.First().Is("run") {
		return eval.UnknownProgram(e, c)
	}
	command := getopt.Leading(c.Args[1:], "-a -r -e -s --app --remote --env --size --type").Operands
	runElsewhere(e, &track.Container{}, nil, c.State, func(s *flow.State) {
		if len(command) == 1 {
			e.RunText(shells.Bash, command[0], s)
		} else {
			e.RunArgv(command, s)
		}
	})
	return eval.UnknownProgram(e, c)
}

// Chroot is a container whose root is mounted from this machine.
func Chroot(e *eval.Evaluator, c eval.Call) flow.Outcome {
	operands := getopt.Leading(c.Args, "").Operands
	hasKnownRoot := len(operands.First()) > 0 && !operands[0].Has(sym.Hole)
	if hasKnownRoot && len(operands) > 1 && e.Container == nil {
		root := track.Mount{Host: e.Absolute(c.State.Cwd[0], operands[0]), Inside: "/"}
		runElsewhere(e, &track.Container{Mounts: []track.Mount{root}}, sym.Plain("/"), c.State, func(s *flow.State) { e.RunArgv(operands[1:], s) })
	}
	return eval.UnknownProgram(e, c)
}

// Ssh runs its command elsewhere, where it has no effect on this machine but a pack may still see it.
func Ssh(e *eval.Evaluator, c eval.Call) flow.Outcome {
	const valued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w -B"
	if operands := getopt.Leading(c.Args, valued).Operands; len(operands) > 0 {
		command := getopt.Leading(operands[1:], valued).Operands
		runElsewhere(e, &track.Container{}, nil, c.State, func(s *flow.State) {
			if len(command) == 0 {
				e.RunInput(shells.Bash, s)
			} else {
				e.RunText(shells.Bash, command.Join(" "), s)
			}
		})
	}
	return eval.UnknownProgram(e, c)
}

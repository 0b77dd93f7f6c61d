package runners

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/gittool"
	"rmguard/shells/internal/recipes"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

// Just runs recipes of a justfile.
func Just(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := slices.Clone(c.Args)
	for i := args.IndexOf("--set"); i >= 0 && i+2 < len(args); i = args.IndexOf("--set") {
		args = slices.Replace(args, i, i+3, sym.Concat(args[i+1], sym.Plain("="), args[i+2]))
	}
	o := getopt.Leading(args, "-f -d -s --justfile --working-directory --show --shell --dotenv-path --color")
	if !o.Has("-n -l -s -e -h -V --dry-run --list --show --summary --evaluate --dump --variables --edit --fmt --help --version") {
		file := taskFile{names: "justfile Justfile .justfile JUSTFILE"}
		file.given, _ = o.Value("-f --justfile")
		runTasks(e, file, c.State, func(text string, host recipes.Host) []recipes.Step {
			if dir, given := o.Value("-d --working-directory"); given {
				text = "set working-directory := '" + e.Encode(e.FullPath(c.State, dir).Members().First()) + "'\n" + text
			}
			return recipes.Just(text, e.EncodeAll(o.Operands), host)
		})
	}
	return eval.UnknownProgram(e, c)
}

// Task runs tasks of a Taskfile, or of taskipy, which has the same name.
func Task(e *eval.Evaluator, c eval.Call) flow.Outcome {
	passedOn := gittool.AfterDoubleDash(c.Args)
	o := getopt.Read(c.Args[:len(c.Args)-len(passedOn)], "-t -d -o -C --taskfile --dir --output --concurrency")
	if !o.Has("-n -l -a -i -h --dry --list --list-all --summary --status --init --help --version") {
		file := taskFile{names: "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml"}
		file.given, _ = o.Value("-t --taskfile")
		file.from, _ = o.Value("-d --dir")
		runTasks(e, file, c.State, func(text string, host recipes.Host) []recipes.Step {
			return recipes.Task(text, e.EncodeAll(o.Operands), e.EncodeAll(passedOn), host)
		})
		runProjectScript(e, "task", o.Operands.First().Lead(), c.State)
	}
	return eval.UnknownProgram(e, c)
}

// Mise runs a task, or the command after "--".
func Mise(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-C -j -E --cd --jobs --env")
	if !wordset.Has("run r", o.Operands.First().Lead()) {
		return afterDashes(e, c)
	}
	if !o.Has("-n -h --dry-run --help") {
		file := taskFile{names: "mise.toml .mise.toml"}
		file.from, _ = o.Value("-C --cd")
		runTasks(e, file, c.State, fromTable(cmp.Or(o.Operands[1:].First().Lead(), "default"), "tasks"))
	}
	return eval.UnknownProgram(e, c)
}

// Poe runs a task of pyproject.toml.
func Poe(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if o := getopt.Leading(c.Args, "-C --directory"); !o.Has("-d -h --dry-run --help") {
		file := taskFile{names: "pyproject.toml"}
		file.from, _ = o.Value("-C --directory")
		runTasks(e, file, c.State, fromTable(o.Operands.First().Lead(), "tool", "poe", "tasks"))
	}
	return eval.UnknownProgram(e, c)
}

// CargoMake runs a task of Makefile.toml.
func CargoMake(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-p -e --makefile --profile --env")
	if o.Operands.First().Is("make") && !o.Has("-h --help --print-steps --list-all-steps") {
		file := taskFile{names: "Makefile.toml"}
		file.given, _ = o.Value("--makefile")
		runTasks(e, file, c.State, fromTable(cmp.Or(o.Operands[1:].First().Lead(), "default"), "tasks"))
	}
	return eval.UnknownProgram(e, c)
}

// runProjectScript follows the scripts that Python's project tools keep beside the programs that they run.
func runProjectScript(e *eval.Evaluator, tool, name string, s *flow.State) {
	file, table := "pyproject.toml", ""
	switch tool {
	case "pdm", "rye":
		table = "tool " + tool + " scripts"
	case "hatch":
		environment := "default"
		if before, after, isNamed := strings.Cut(name, ":"); isNamed {
			environment, name = before, after
		}
		table = "tool hatch envs " + environment + " scripts"
	case "task":
		table = "tool taskipy tasks"
	case "pipenv":
		file, table = "Pipfile", "scripts"
	case "pixi":
		file, table = "pixi.toml", "tasks"
	}
	if table != "" && s != nil {
		runTasks(e, taskFile{names: file}, s, fromTable(name, strings.Fields(table)...))
	}
}

func fromTable(task string, path ...string) func(string, recipes.Host) []recipes.Step {
	return func(text string, host recipes.Host) []recipes.Step { return recipes.Table(text, path, task, host) }
}

// Composer runs a script of composer.json by its name, with or without run-script in front.
func Composer(e *eval.Evaluator, c eval.Call) flow.Outcome {
	words := getopt.Read(c.Args, "").Operands
	if words.First().Is("exec") {
		return e.Start(getopt.Leading(c.Args[c.Args.IndexOf("exec")+1:], "").Operands, c.State)
	}
	if wordset.Has("run run-script", words.First().Lead()) {
		words = words[1:]
	}
	runTasks(e, taskFile{names: "composer.json"}, c.State, fromManifest("scripts", words.First().Lead()))
	return eval.UnknownProgram(e, c)
}

// denoTask is deno task, given the arguments after that word.
func denoTask(e *eval.Evaluator, c eval.Call) flow.Outcome {
	name := getopt.Leading(c.Args, "-c --config --cwd").Operands.First().Lead()
	runTasks(e, taskFile{names: "deno.json"}, c.State, fromManifest("tasks", name))
	return eval.UnknownProgram(e, c)
}

func fromManifest(section, name string) func(string, recipes.Host) []recipes.Step {
	return func(text string, _ recipes.Host) []recipes.Step { return recipes.Manifest(text, section, name) }
}

// taskFile says where a task runner looks for its file.
type taskFile struct {
	names       string   // in the order that they are tried, in a folder and then in those above it
	given, from sym.Text // the file, or the folder to start in, if an option names it
}

func findTaskFile(e *eval.Evaluator, file taskFile, s *flow.State) (path string, found bool) {
	places := e.Locate(s, track.OrDot(file.from), true)
	if len(file.given) > 0 {
		places = e.Locate(s, file.given, true)
		if len(places) > 0 && places[0].Kind == paths.File {
			return places[0].Path, true
		}
	}
	if len(places) == 0 {
		return "", false
	}
	for dir := places[0].Path; ; dir = e.OS.Parent(dir) {
		for name := range strings.SplitSeq(file.names, " ") {
			path = e.OS.Join(dir, name)
			if e.Disk(s).Lstat(path).Kind != paths.Absent {
				return path, true
			}
		}
		if e.OS.IsRoot(dir) {
			return "", false
		}
	}
}

// runTasks runs the steps that stepsIn finds in a runner's file, each in a shell of its own.
func runTasks(e *eval.Evaluator, file taskFile, s *flow.State, stepsIn func(text string, host recipes.Host) []recipes.Step) {
	path, found := findTaskFile(e, file, s)
	if !found {
		return
	}
	contents, onDisk, _ := e.ReadFile(s, sym.Plain(path))
	dir := e.OS.Parent(path)
	cwd := s.Cwd[0]
	s = s.With(func(s *flow.State) { s.Cwd = []sym.Text{sym.Plain(dir)} })
	host := recipes.Host{
		Dir:     dir,
		Cwd:     e.Encode(cwd),
		Home:    e.Encode(e.Home(s).Members().First()),
		Unknown: func(source string) string { return e.Encode(sym.SomeName(source)) },
		Getenv: func(name string) (string, bool) {
			v := e.Get(s.Child(nil), name).Members().First()
			return e.Encode(v), !v.Flagged(sym.Unset)
		},
		Output: func(command string) string {
			_, printed := e.Capture(s, func(s *flow.State) flow.Outcome { return e.RunRecipe(onDisk, 1, command, nil, s) })
			if len(printed.OK) != 1 {
				return e.Encode(sym.SomeName(command))
			}
			return e.Encode(printed.OK[0].Join("\n"))
		},
	}
	for _, step := range stepsIn(e.Encode(contents), host) {
		s = cmp.Or(e.Settle(e.Subshell(s, func(s *flow.State) flow.Outcome { return runStep(e, step, onDisk, s) })), s)
	}
}

// runStep gives a recipe's line a shell of its own, so a cd does not reach the next line.
func runStep(e *eval.Evaluator, step recipes.Step, onDisk string, s *flow.State) flow.Outcome {
	for _, pair := range step.Env {
		s, _ = e.ExportPair(s, e.Decode(pair))
	}
	if step.Dir != "" {
		s = e.Enter(s, e.ExpandTilde(s, e.Decode(step.Dir)).Members().First(), false).OK
	}
	code := step.Command
	if strings.HasPrefix(code, "#!") {
		// The interpreter is given the script as a here-document, so the lines keep their numbers.
		const end = "END-OF-RECIPE"
		_, body, _ := strings.Cut(code, "\n")
		code = strings.Join(scriptfile.InterpreterOf("", code), " ") + ` - "$@" <<'` + end + "'\n" + body + "\n" + end
	}
	return e.RunRecipe(onDisk, max(step.Line, 1), code, slices.Concat(sym.PlainList("sh"), e.DecodeAll(step.Args)), s)
}

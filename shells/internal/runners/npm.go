package runners

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/programs"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

// Npx runs a package's program.
func Npx(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-p -c -w --package --call --workspace --registry --cache --prefix")
	if code, given := o.Value("-c --call"); given {
		return e.RunShellText(shells.Bash, code, nil, c.State)
	}
	if len(o.Operands) == 0 {
		return eval.UnknownProgram(e, c)
	}
	return e.Start(asProgram(o.Operands), c.State)
}

// asProgram puts the program that a package holds in the place of the package, which is the first argument.
func asProgram(argv sym.List) sym.List {
	if name, known := argv.First().Known(); known && name != "" {
		return slices.Concat(sym.PlainList(programs.OfPackage(name)), argv[1:])
	}
	return argv
}

// create is npm create and its like, which run a package named create-something.
func create(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := getopt.Leading(c.Args, "").Operands
	name, known := args.First().Known()
	if !known || name == "" {
		return eval.UnknownProgram(e, c)
	}
	args = args[1:]
	if end := args.IndexOf("--"); end >= 0 {
		args = slices.Concat(args[:end], args[end+1:])
	}
	return e.Start(slices.Concat(sym.PlainList(programs.OfInitializer(name)), args), c.State)
}

// PackageManager runs npm, pnpm, yarn or bun: a package's program, or a script of package.json.
func PackageManager(e *eval.Evaluator, c eval.Call) flow.Outcome {
	valued := "-C -F --prefix --dir --cwd --filter --workspace --loglevel --registry"
	if c.Name == "npm" {
		valued += " -w"
	}
	o := getopt.Leading(c.Args, valued)
	verb, _ := o.Operands.First().Known()
	args := o.Operands[min(1, len(o.Operands)):]
	isNpmInit := verb == "init" && c.Name == "npm"
	if verb == "create" || isNpmInit {
		return create(e, eval.Call{Args: args, State: c.State})
	}
	if verb == "exec" || verb == "x" || verb == "dlx" {
		if end := args.IndexOf("--"); end > 0 && c.Name == "npm" { // npm exec vite -- build
			args = slices.Concat(args[:end], args[end+1:])
		}
		return Npx(e, eval.Call{Args: args, State: c.State})
	}
	if verb == "workspace" && c.Name == "yarn" && len(args) > 1 {
		return PackageManager(e, eval.Call{Name: c.Name, Args: slices.Concat(sym.PlainList("--workspace"), args), State: c.State})
	}
	script := verb
	isShortForTest := verb == "t" || verb == "tst"
	switch {
	case wordset.Has("run run-script rum urn", verb):
		more := getopt.Leading(args, valued)
		o.Flags = append(o.Flags, more.Flags...)
		script, _ = more.Operands.First().Known()
		args = more.Operands[min(1, len(more.Operands)):]
	case c.Name == "npm" && isShortForTest:
		script = "test"
	case wordset.Has("install i ci", verb) && len(getopt.Read(args, valued).Operands) == 0 && args.IndexOf("--ignore-scripts") < 0:
		script, args = "install", nil
	case c.Name == "npm" && !wordset.Has("test start stop restart", verb), wordset.Has("add remove rm install i up update ls list why", verb):
		return eval.UnknownProgram(e, c)
	}
	if c.Name == "npm" {
		own := getopt.Read(args, valued)
		o.Flags = append(o.Flags, own.Flags...)
		args = own.Operands
	} else if args.First().Is("--") {
		args = args[1:]
	}
	if script == "" || o.Has("--help -h") {
		return eval.UnknownProgram(e, c)
	}
	selectors := o.Values("-F --filter --workspace")
	if c.Name == "npm" {
		selectors = append(selectors, o.Values("-w")...)
	}
	isRecursive := c.Name == "pnpm" && o.Has("-r --recursive") && selectors == nil
	if o.Has("--workspaces") || isRecursive {
		selectors = sym.PlainList("*")
	}
	return e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		for _, dir := range o.Values("-C --prefix --dir --cwd") {
			s = e.Enter(s, dir, false).OK
		}
		if s == nil {
			return flow.Outcome{}
		}
		if selectors != nil {
			return runInPackages(e, selectors, script, args, s)
		}
		if ran, found := runPackageScript(e, script, args, s); found {
			return ran
		}
		if c.Name != "npm" && verb != "install" && script != "install" && script != "test" {
			return e.RunArgv(slices.Concat(sym.List{sym.Plain(script)}, args), s) // a program in node_modules/.bin
		}
		return eval.UnknownProgram(e, eval.Call{State: s})
	})
}

// RunAll is npm-run-all, whose arguments are patterns for the names of scripts.
func RunAll(e *eval.Evaluator, c eval.Call) flow.Outcome {
	s := c.State
	var scripts []scriptfile.Recipe
	if dirs := e.WorkingFolders(s); len(dirs) > 0 {
		_, _, scripts = nearestPackage(e, dirs[0], s)
	}
	for _, operand := range getopt.Read(c.Args, "").Operands {
		typed := operand.String()
		glob := operand.Globbed().Pattern()
		anyDepth := strings.Contains(typed, "**")
		depth := strings.Count(typed, ":")
		for _, script := range scripts {
			isAtDepth := anyDepth || strings.Count(script.Name, ":") == depth
			if isAtDepth && pattern.Match(glob, script.Name) {
				s = e.Join(s, e.Settle(e.Start(sym.PlainList("npm", "run", script.Name), s)))
			}
		}
	}
	return eval.UnknownProgram(e, eval.Call{State: s})
}

// nearestPackage reads the package.json in a folder or above it. onDisk is "" if this command wrote the file.
func nearestPackage(e *eval.Evaluator, from string, s *flow.State) (dir, onDisk string, scripts []scriptfile.Recipe) {
	dir = from
	if dir == "" {
		return "", "", nil
	}
	for !e.OS.IsRoot(dir) && e.Disk(s).Lstat(e.OS.Join(dir, "package.json")).Kind == paths.Absent {
		dir = e.OS.Parent(dir)
	}
	manifest, onDisk, _ := e.ReadFile(s, sym.Plain(e.OS.Join(dir, "package.json")))
	return dir, onDisk, scriptfile.PackageScripts(manifest.Lead())
}

// runPackageScript runs a script of the nearest package.json, with its pre and post steps, in that file's folder.
func runPackageScript(e *eval.Evaluator, name string, args sym.List, s *flow.State) (o flow.Outcome, found bool) {
	for _, cwd := range e.WorkingFolders(s) {
		dir, onDisk, scripts := nearestPackage(e, cwd, s)
		if dir == "" {
			continue
		}
		ran := flow.Success(s.With(func(s *flow.State) { s.Cwd = []sym.Text{sym.Plain(dir)} }))
		for _, step := range [...]string{"pre" + name, name, "post" + name} {
			i := slices.IndexFunc(scripts, func(script scriptfile.Recipe) bool { return script.Name == step })
			if i < 0 {
				continue
			}
			found = true
			code := scripts[i].Command
			argv := sym.List{sym.Plain("sh")}
			if step == name && len(args) > 0 {
				code = code + ` "$@"`
				argv = append(argv, args...)
			}
			ran = e.Merge(flow.Failure(ran.Failed), e.RunRecipe(onDisk, scripts[i].Line, code, argv, ran.OK))
		}
		o = e.Merge(o, ran)
	}
	return o, found
}

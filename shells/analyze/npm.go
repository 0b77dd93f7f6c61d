package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/jsonscan"
	"rmguard/shells/paths"
)

func npx(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-p -c -w --package --call --workspace --registry --cache --prefix")
	if code, given := o.value("-c --call"); given {
		return e.runShellText(shells.Bash, code, nil, c.s)
	}
	if len(o.operands) == 0 {
		return unknownProgram(e, c)
	}
	program := o.operands[0]
	if i := strings.LastIndexByte(program.lead(), '@'); i > 0 {
		program = plain(program.lead()[:i])
	}
	return e.start(slices.Concat(list{program}, o.operands[1:]), c.s)
}

// packageManager runs npm, pnpm, yarn or bun: a package's program, or a script of package.json.
func packageManager(e *evaluator, c call) outcome {
	valued := "-C -F --prefix --dir --cwd --filter --workspace --loglevel --registry"
	if c.name == "npm" {
		valued += " -w"
	}
	o := leadingOptions(c.args, valued)
	verb, _ := o.operands.first().known()
	args := o.operands[min(1, len(o.operands)):]
	if verb == "exec" || verb == "x" || verb == "dlx" {
		return npx(e, call{args: args, s: c.s})
	}
	script := verb
	switch {
	case inSet("run run-script rum urn", verb):
		more := leadingOptions(args, valued)
		o.flags = append(o.flags, more.flags...)
		script, _ = more.operands.first().known()
		args = more.operands[min(1, len(more.operands)):]
	case c.name == "npm" && (verb == "t" || verb == "tst"):
		script = "test"
	case inSet("install i ci", verb) && len(getopt(args, valued).operands) == 0 && args.indexOf("--ignore-scripts") < 0:
		script, args = "install", nil
	case c.name == "npm" && !inSet("test start stop restart", verb), inSet("add remove rm install i up update ls list why", verb):
		return unknownProgram(e, c)
	}
	if c.name == "npm" {
		own := getopt(args, valued)
		o.flags, args = append(o.flags, own.flags...), own.operands
	} else if args.first().is("--") {
		args = args[1:]
	}
	if script == "" || o.has("-F --filter --workspace --help -h") || c.name == "npm" && o.has("-w") {
		return unknownProgram(e, c)
	}
	return e.subshell(c.s, func(s *state) outcome {
		for _, dir := range o.values("-C --prefix --dir --cwd") {
			s = e.enter(s, dir, false).ok
		}
		if s == nil {
			return outcome{}
		}
		if ran, found := e.runPackageScript(script, args, s); found {
			return ran
		}
		if c.name != "npm" && verb != "install" && script != "install" && script != "test" {
			return e.runArgv(slices.Concat(list{plain(script)}, args), s) // a program in node_modules/.bin
		}
		return unknownProgram(e, call{s: s})
	})
}

// runAll is npm-run-all, whose arguments are patterns for the names of scripts.
func runAll(e *evaluator, c call) outcome {
	s := c.s
	var scripts []Recipe
	if dirs := e.workingFolders(s); len(dirs) > 0 {
		_, _, scripts = e.nearestPackage(dirs[0], s)
	}
	for _, operand := range getopt(c.args, "").operands {
		typed, glob := operand.String(), operand.globbed().pattern()
		anyDepth, depth := strings.Contains(typed, "**"), strings.Count(typed, ":")
		for _, script := range scripts {
			if (anyDepth || strings.Count(script.Name, ":") == depth) && pattern.Match(glob, script.Name) {
				s = e.join(s, e.settle(e.start(plainList("npm", "run", script.Name), s)))
			}
		}
	}
	return unknownProgram(e, call{s: s})
}

// nearestPackage reads the package.json in a folder or above it. onDisk is "" if this command wrote the file.
func (e *evaluator) nearestPackage(from string, s *state) (dir, onDisk string, scripts []Recipe) {
	if dir = from; dir == "" {
		return "", "", nil
	}
	for !e.os.IsRoot(dir) && e.disk(s).Lstat(e.os.Join(dir, "package.json")).Kind == paths.Absent {
		dir = e.os.Parent(dir)
	}
	manifest, onDisk, _ := e.readFile(s, plain(e.os.Join(dir, "package.json")))
	return dir, onDisk, PackageScripts(manifest.lead())
}

// runPackageScript runs a script of the nearest package.json, with its pre and post steps, in that file's folder.
func (e *evaluator) runPackageScript(name string, args list, s *state) (o outcome, found bool) {
	for _, cwd := range e.workingFolders(s) {
		dir, onDisk, scripts := e.nearestPackage(cwd, s)
		if dir == "" {
			continue
		}
		ran := success(s.with(func(s *state) { s.cwd = []text{plain(dir)} }))
		for _, step := range [...]string{"pre" + name, name, "post" + name} {
			i := slices.IndexFunc(scripts, func(script Recipe) bool { return script.Name == step })
			if i < 0 {
				continue
			}
			found = true
			code, argv := scripts[i].Command, list{plain("sh")}
			if step == name && len(args) > 0 {
				code, argv = code+` "$@"`, append(argv, args...)
			}
			ran = e.merge(failure(ran.failed), e.runRecipe(onDisk, scripts[i].Line, code, argv, ran.ok))
		}
		o = e.merge(o, ran)
	}
	return o, found
}

// runRecipe runs a shell command out of a build file, whose path is "" if this command wrote it.
func (e *evaluator) runRecipe(onDisk string, line int, code string, argv list, s *state) outcome {
	run := func() outcome { return e.runShellText(shells.Bash, plain(code), argv, s) }
	if onDisk == "" || s == nil {
		return run()
	}
	o, _ := e.fromDisk(onDisk, line, s, run)
	return o
}

// Recipe is a shell command in a package.json or a Makefile.
type Recipe struct {
	Name    string // of the script or target
	Line    int
	Command string
}

// PackageScripts lists the scripts of a package.json.
func PackageScripts(manifest string) (scripts []Recipe) {
	json := jsonscan.New([]byte(manifest))
	if !json.Enter('{') {
		return nil
	}
	for key, found := json.NextKey(); found; key, found = json.NextKey() {
		if string(key) != "scripts" {
			json.Skip()
		} else if json.Enter('{') {
			for name, found := json.NextKey(); found; name, found = json.NextKey() {
				line := 1 + strings.Count(manifest[:json.Offset()], "\n")
				if command, isString := json.String(); isString {
					scripts = append(scripts, Recipe{string(name), line, string(command)})
				}
			}
		}
	}
	return scripts
}

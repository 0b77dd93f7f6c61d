package runners

import (
	"slices"
	"strings"

	"rmguard/shells/internal/composefile"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// composeFiles returns the texts of a project's files, and the folder from which their paths start.
func composeFiles(e *eval.Evaluator, s *flow.State, o getopt.Options) (texts []string, dir sym.Text) {
	files := o.Values("-f --file")
	if named := e.Get(s, "COMPOSE_FILE").Members().First(); files == nil && !named.Has(sym.Hole) {
		files = named.Words(":")
	}
	from, hasOwnFolder := o.Value("--project-directory")
	if len(files) == 0 {
		path, found := findTaskFile(e, taskFile{names: "compose.yaml compose.yml docker-compose.yaml docker-compose.yml", from: from}, s)
		if !found {
			return nil, nil
		}
		stem := path[:strings.LastIndexByte(path, '.')]
		files = sym.PlainList(path, stem+".override.yaml", stem+".override.yml")
	}
	for _, file := range files {
		contents, _, _ := e.ReadFile(s, file)
		texts = append(texts, e.Encode(contents))
	}
	if !hasOwnFolder {
		from = e.DirName(files[0])
	}
	return texts, e.FullPath(s, from).Members().First()
}

// withService returns a call of compose run or exec as the call of docker that it amounts to, by putting in what the
// project's files say of the service. The command line's own options come last, so they win.
func withService(e *eval.Evaluator, s *flow.State, project, call getopt.Options, verb string) getopt.Options {
	files, dir := composeFiles(e, s, project)
	if files == nil {
		return call
	}
	dotenv, _, _ := e.ReadFile(s, sym.Concat(dir, sym.Plain("/.env")))
	service := composefile.Read(files, call.Operands[0].Lead(), func(name string) (string, bool) {
		value := e.Get(s.Child(nil), name).Members().First()
		if listed := dotenvValue(dotenv.Lead(), name); value.Flagged(sym.Unset) && listed != "" {
			return listed, true
		}
		return e.Encode(value), !value.Flagged(sym.Unset)
	})
	if service.WorkingDir == "" && service.Dockerfile != "" {
		dockerfile, _, _ := e.ReadFile(s, e.JoinPath(sym.List{dir, e.Decode(service.Dockerfile)}, true))
		service.WorkingDir = composefile.WorkingDirOf(dockerfile.Lead())
	}

	flags := []getopt.Flag{{Name: "-w", Value: e.Decode(service.WorkingDir)}}
	for _, pair := range service.Environment {
		flags = append(flags, getopt.Flag{Name: "-e", Value: e.Decode(pair)})
	}
	for _, volume := range service.Volumes {
		spec := e.ExpandTilde(s, e.Decode(volume)).Members().First()
		if strings.HasPrefix(spec.Lead(), ".") {
			spec = sym.Concat(dir, sym.Plain("/"), spec)
		}
		flags = append(flags, getopt.Flag{Name: "-v", Value: spec})
	}
	if verb == "run" && !call.Has("--entrypoint") {
		for _, word := range wordsOf(e, service.Entrypoint) {
			flags = append(flags, getopt.Flag{Name: "--entrypoint", Value: word})
		}
		if len(call.Operands) == 1 {
			call.Operands = slices.Concat(call.Operands, wordsOf(e, service.Command))
		}
	}
	call.Flags = append(flags, call.Flags...)
	return call
}

func wordsOf(e *eval.Evaluator, words composefile.Words) sym.List {
	return append(e.DecodeAll(words.List), eval.SplitLikeXargs(e.Decode(words.Line))...)
}

// dotenvValue returns what a .env file gives a variable, or "".
func dotenvValue(file, name string) (value string) {
	for line := range strings.Lines(file) {
		key, given, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if strings.TrimSpace(key) == name {
			given, _, _ = strings.Cut(given, " #")
			value = strings.Trim(given, ` "'`)
		}
	}
	return value
}

package texttools

import (
	"cmp"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// PathTool is dirname, basename, realpath and readlink. dirname of nothing is ".", which is how an unset variable leads
// to the working folder.
func PathTool(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "--relative-to --relative-base")
	s := c.State
	if !e.Captured || len(o.Operands) == 0 {
		return flow.Either(s)
	}
	if c.Name == "basename" && len(o.Operands) == 2 {
		name := e.BaseName(o.Operands[0])
		if known, ok := name.Known(); ok {
			name = sym.Derived(cmp.Or(strings.TrimSuffix(known, o.Operands[1].String()), known), name)
		} else if name.IsMany() {
			name = track.DerivedName()
			e.NeededNames = true
		}
		return flow.Success(e.Print(s, name))
	}
	for _, path := range o.Operands {
		switch {
		case c.Name == "dirname" && path.MayBeEmpty() && e.Script == "":
			s = e.PrintValue(s, sym.One(e.DirName(path)).Or(sym.One(sym.Plain("."))))
		case c.Name == "dirname":
			s = e.Print(s, e.DirName(path))
		case c.Name == "basename":
			s = e.Print(s, e.BaseName(path))
		case o.Has("--relative-to --relative-base"),
			strings.HasSuffix(c.Name, "readlink") && !o.Has("-f -e -m --canonicalize") && !e.IsLink(s, path):
			return flow.Either(e.PrintUnknown(s))
		case len(path) == 0, !o.Has("-m") && e.Script == "" && liesInMissingFolder(e, s, path): // then it fails, and prints nothing
			return flow.Outcome{OK: e.PrintValue(s, e.RealPath(s, path)), Failed: s}
		default:
			s = e.PrintValue(s, e.RealPath(s, path))
		}
	}
	return flow.Success(s)
}

// Pwd prints the working folder, with -P without its links.
func Pwd(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if getopt.Read(c.Args, "").Has("-P") {
		return flow.Success(e.PrintValue(c.State, e.RealPath(c.State, sym.Plain("."))))
	}
	return flow.Success(e.PrintValue(c.State, sym.Alternatives(c.State.Cwd)))
}

// Which prints a path that ends in the program's name, so that running it is running that program.
func Which(e *eval.Evaluator, c eval.Call) flow.Outcome {
	names := getopt.Read(c.Args, "").Operands
	if len(names) != 1 || strings.Contains(names[0].String(), "/") {
		return flow.Either(e.PrintUnknown(c.State))
	}
	return flow.Outcome{OK: e.Print(c.State, sym.Concat(sym.SomeName(e.SourceOf(e.Span)), sym.Plain("/"), names[0])), Failed: c.State}
}

// ConvertPath prints its operand, since both spellings of a path are understood.
func ConvertPath(e *eval.Evaluator, c eval.Call) flow.Outcome {
	for _, path := range getopt.Read(c.Args, "").Operands {
		if len(path) > 0 && path[0].Kind == sym.Literal {
			path = sym.Concat(sym.Plain(paths.FromGitBash(e.Machine, path.Lead())), path[1:])
		}
		c.State = e.Print(c.State, e.LocalPath(path))
	}
	return flow.Success(c.State)
}

func liesInMissingFolder(e *eval.Evaluator, s *flow.State, path sym.Text) bool {
	return !path.Has(sym.Hole) && !path.IsMany() && !e.IsFolder(s, e.DirName(path))
}

// Jq knows the fields in which cargo metadata and deno info name their caches.
func Jq(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if c.Args.IndexOf(".target_directory", ".denoDir") >= 0 {
		return flow.Either(e.Print(c.State, filetools.CacheOf(e, c.State, "the tool")))
	}
	return eval.UnknownProgram(e, c)
}

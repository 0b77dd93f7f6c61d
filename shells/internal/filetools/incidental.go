package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// Cmake follows cmake -E, whose commands stand in for rm, cp, mv and tar.
func Cmake(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if len(c.Args) < 3 || !c.Args[0].Is("-E") {
		return eval.UnknownProgram(e, c)
	}
	as := func(argv ...string) flow.Outcome {
		return e.Start(slices.Concat(sym.PlainList(argv...), c.Args[2:]), c.State)
	}
	switch c.Args[1].Lead() {
	case "rm", "remove":
		return as("rm")
	case "remove_directory":
		return as("rm", "-r")
	case "copy", "copy_if_different":
		return as("cp")
	case "copy_directory":
		return as("cp", "-rT")
	case "rename":
		return as("mv", "-T")
	case "tar":
		return as("tar")
	}
	return eval.UnknownProgram(e, c)
}

// DeleteUser is userdel and deluser, which can remove a home.
func DeleteUser(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	if user, known := o.Operands.First().Known(); known && e.Container == nil && o.Has("-r --remove --remove-home --remove-all-files") {
		e.Affect(c.State, sym.Plain(e.Machine.HomeOf(user)), shells.Effect{Kind: shells.Delete, Recursive: true}, false)
	}
	return eval.UnknownProgram(e, c)
}

// Gio is GNOME's tool for files.
func Gio(e *eval.Evaluator, c eval.Call) flow.Outcome {
	rest := eval.Call{Name: "mv", Args: c.Args[min(1, len(c.Args)):], State: c.State}
	switch c.Args.First().Lead() {
	case "trash":
		return MoveToTrash(e, rest)
	case "remove":
		return RemoveSingly(e, rest)
	case "move":
		return Transfer(e, rest)
	case "copy":
		rest.Name = "cp"
		return Transfer(e, rest)
	}
	return eval.UnknownProgram(e, c)
}

// SshKeygen writes over a key when it makes one and is fed the answer to its question.
func SshKeygen(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-t -b -C -N -f -P -a -m -O -F -R -E -I -s -n -V -Y")
	name, given := o.Value("-f")
	if kind, isTyped := o.Value("-t"); !given && isTyped {
		name = sym.Concat(e.Home(c.State).Members().First(), sym.Plain("/.ssh/id_"), kind)
	}
	if len(name) > 0 && e.Stdin != nil && !o.Has("-y -l -p -c -e -i -F -R -H -s -Y -L -B") {
		e.EmitWrite(c.State, name, sym.Unknown("a new key"), false)
	}
	return eval.UnknownProgram(e, c)
}

// Osascript follows what AppleScript tells Finder to delete, which goes to the Trash, and the shell commands that it runs.
func Osascript(e *eval.Evaluator, c eval.Call) flow.Outcome {
	s := c.State
	script := slices.Concat(getopt.Read(c.Args, "-e -l -s").Values("-e"), e.Stdin.Members()).Join("\n")
	for _, line := range script.Split("\n") {
		parts := line.Replace(`\"`, sym.Plain("'")).Split(`"`)
		lower := strings.ToLower(line.String())
		deletes := strings.Contains(lower, "delete ") || strings.Contains(lower, ".delete(") ||
			strings.Contains(lower, "move ") && strings.Contains(lower, "trash")
		for i := 1; i < len(parts); i += 2 {
			before := strings.ToLower(parts[i-1].String())
			literal := parts[i]
			switch {
			case strings.HasSuffix(before, "do shell script "):
				s = e.Join(s, e.Settle(e.RunShellText(shells.Bash, literal, nil, s)))
			case !deletes:
			case e.IsRooted(literal):
				MoveToTrash(e, eval.Call{Args: sym.List{literal}, State: s})
			case strings.HasSuffix(before, "folder ") && i+1 < len(parts) && parts[i+1].Contains("home"):
				MoveToTrash(e, eval.Call{Args: sym.List{sym.Concat(e.Home(s).Members().First(), sym.Plain("/"), literal)}, State: s})
			}
		}
	}
	return eval.UnknownProgram(e, eval.Call{State: s})
}

package filetools

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// PartitionEditor is fdisk and its like, which take their commands from standard input, and parted, which also takes
// them as words.
func PartitionEditor(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	destroys := e.Stdin != nil && !o.Has("-l -d -n -J --list --dump --json --no-act")
	if c.Name == "parted" {
		script := slices.Concat(c.Args, e.Stdin.Members()).Join(" ").String()
		destroys = slices.ContainsFunc(strings.Fields(script), func(word string) bool { return wordset.Has("mklabel mktable rm", word) })
	}
	for _, disk := range o.Operands {
		if destroys && e.IsRawDisk(c.State, disk) {
			e.Wipe(disk)
		}
	}
	return eval.UnknownProgram(e, c)
}

// Diskutil is macOS's tool for disks. A RAM disk holds nothing to lose.
func Diskutil(e *eval.Evaluator, c eval.Call) flow.Outcome {
	const verbs = "erasedisk erasevolume reformat zerodisk randomdisk secureerase partitiondisk deletevolume deletecontainer " +
		"deletevolumegroup deletelvg"
	for i, arg := range c.Args[:min(2, len(c.Args))] {
		disk := c.Args[len(c.Args)-1]
		if wordset.Has(verbs, strings.ToLower(arg.Lead())) && i < len(c.Args)-1 && !strings.Contains(disk.String(), "ram://") {
			e.Wipe(disk)
		}
	}
	return eval.UnknownProgram(e, c)
}

// FormatDrive is Windows' format.
func FormatDrive(e *eval.Evaluator, c eval.Call) flow.Outcome {
	for _, arg := range c.Args {
		lead := arg.Lead()
		isDrive := len(lead) > 1 && lead[1] == ':' && lead[0] != '/'
		mayBeDrive := arg.Has(sym.Hole) && e.OS == paths.Windows && winargs.SwitchName(arg) == ""
		if isDrive || strings.HasPrefix(lead, `\\`) || mayBeDrive {
			e.Wipe(arg)
		}
	}
	return eval.UnknownProgram(e, c)
}

// Diskpart reads its script, since only that says which disk is meant.
func Diskpart(e *eval.Evaluator, c eval.Call) flow.Outcome {
	script := e.InputWithFileText(c.State).Members().Join("\n")
	if len(c.Args) > 1 {
		script, _, _ = e.ReadFile(c.State, e.LocalPath(c.Args[1]))
	}
	selected := "that is selected"
	for line := range strings.Lines(strings.ToLower(script.String())) {
		switch verb, rest := winargs.CutWord(strings.TrimSpace(line)); {
		case strings.HasPrefix(verb, "sel"):
			selected = rest
		case wordset.Has("clean format delete del", verb) && !strings.HasPrefix(selected, "vdisk"):
			e.Wipe(sym.Plain(selected))
		}
	}
	return eval.UnknownProgram(e, c)
}

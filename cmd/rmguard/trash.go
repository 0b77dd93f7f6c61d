package main

import (
	"errors"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/trash"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

type trashCommand struct {
	Paths []string `arg:"" name:"path" sep:"none" help:"Files and folders."`
}

func (trashCommand) Help() string {
	return `The file manager can put them back. Nothing is ever deleted: what cannot be trashed stays where it is, and the
exit code is 2. If any path is protected, nothing is moved and the exit code is 1.

Examples:

    rmguard trash old-notes.md src/legacy
    rmguard trash -- -odd-name`
}

func (c trashCommand) Run(con *console.Console) error {
	guard, err := trash.LoadGuard(host.Machine())
	if err != nil {
		return err
	}
	targets := make([]paths.Resolved, len(c.Paths))
	for i, typed := range c.Paths {
		if typed == "" {
			return errors.New("a path is empty, as from a variable that is not set; nothing was moved")
		}
		targets[i] = guard.Locate(typed)
	}
	if path, refusal := guard.Check(targets, true); refusal != nil {
		guard.Log("rmguard trash", path, refusal)
		con.Err.Printf("%s", trash.Explain(refusal))
		return console.ExitStatus(console.ExitNo)
	}
	var status error
	for i, target := range targets {
		name := rule.Printable(c.Paths[i])
		if can, err := moveToTrash(guard.Machine, target); err != nil {
			con.Err.Printf("rmguard: cannot trash %s: %s\n", name, rule.Printable(err.Error()))
			status = console.ExitStatus(console.ExitError)
		} else {
			con.Out.Printf("Moved %s to %s.\n", name, rule.Printable(can))
		}
	}
	return status
}

func moveToTrash(m paths.Machine, target paths.Resolved) (can string, err error) {
	// It may have gone with an earlier path.
	if target.Kind == paths.Absent || m.Lstat(target.Path).Kind == paths.Absent {
		return "", errors.New("there is no such file or folder")
	}
	return trash.Move(m, m.OS().Native(target.Path))
}

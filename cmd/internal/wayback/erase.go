package wayback

import (
	"errors"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/agent"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/hook/rule"
)

func (c undoCommand) purge(con *console.Console) error {
	question := "Erase every saved file and point, of all projects, for good?"
	if c.ID != "" {
		question = "Erase the saved copies of " + rule.Printable(c.ID) + " for good?"
	}
	if !c.Yes && term.IsTerminal(con.In) && !con.Confirm(question) {
		con.Err.Printf("Nothing was erased.\n")
		return console.ExitStatus(console.ExitNo)
	}
	if c.ID == "" {
		s := Here()
		if s.Layout == "" {
			return record.ErrNoFolder
		}
		bytes, err := retain.PurgeAll(s.Layout)
		con.Out.Printf("Erased all that was saved (%s).\n", term.Size(bytes))
		return err
	}
	// The look shows which of the copies are still some file's content.
	if err := withArchive(con, func(ar *archive) error { ar.project(); return nil }); err != nil {
		return err
	}
	erased, err := retain.Purge(Here(), c.ID)
	if err == nil {
		con.Out.Printf("Erased %s (%s).\n", c.ID, term.Size(erased.Bytes))
	}
	return err
}

type forgetCommand struct {
	Path string `arg:"" complete:"path" help:"A file or folder, which need not exist now."`
	Yes  bool   `short:"y" help:"Do not ask."`
}

func (forgetCommand) Help() string {
	return `Erases every saved version of a path, and the same bytes wherever else they were saved. The file itself stays.
It is a person's command: the hook refuses it to an agent.

Example:

    rmguard forget config/secrets.yml`
}

func (c forgetCommand) Run(con *console.Console) error {
	if strings.TrimSpace(c.Path) == "" {
		return errors.New("the path is empty")
	}
	s := Here()
	if _, _, isAgent := agent.Caller(s.Machine); isAgent {
		con.Err.Printf("rmguard: only the user may erase saved versions. Ask them to run this in a terminal of their own.\n")
		return console.ExitStatus(console.ExitNo)
	}
	var shown string
	err := withArchive(con, func(ar *archive) error {
		shown = ar.shown(ar.viewOf(c.Path).Path)
		if !c.Yes && !ar.agrees("Erase every saved version of "+shown+" for good?", "") {
			return console.ExitStatus(console.ExitNo)
		}
		return nil
	})
	if err != nil {
		return err
	}
	erased, err := retain.Forget(s, history.Spellings(s.Machine, s.Machine.OS().Clean(AbsolutePath(c.Path))))
	switch {
	case err != nil:
		return err
	case erased.Versions == 0:
		con.Err.Printf("Nothing is saved of %s.\n", shown)
		return console.ExitStatus(console.ExitNo)
	}
	con.Out.Printf("Erased %s of %s.\n", term.Count(erased.Versions, "version"), shown)
	if disk.KindAt(AbsolutePath(c.Path)) != disk.Absent {
		con.Out.Printf("It is saved again when it changes. To stop that, run: rmguard config set skip --add %s\n", term.Word(s.Shell(), c.Path))
	}
	return nil
}

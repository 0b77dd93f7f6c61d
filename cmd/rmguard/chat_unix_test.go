//go:build unix

package main

import "testing"

func TestCommandsTypedAsAPrompt(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	d.want(d.prompt("rmguard history"), "Tidy up", "Shorten the plan")
	d.wantNone(d.prompt(" `rmguard history -n 1` "), "Shorten the plan")
	d.want(d.prompt("rmguard history notes"), "deleted notes")
	d.want(d.prompt("rmguard checkpoint before lunch"), "--at 'before lunch'")
	d.want(d.prompt("rmguard rewind --dry-run"), "remove   src/new.py")
	d.wantFiles(edits{"src/new.py": "new\n"})
	d.want(d.prompt("rmguard rewind"), "Done:")
	d.wantFiles(edits{"src/new.py": "", "notes/call.txt": "the printer\n"})
	d.want(d.prompt("rmguard redo"), "Done:")
	d.want(d.prompt("rmguard restore notes plan.md"), "Restored 3 files")
	d.wantFiles(edits{"src/new.py": "new\n", "plan.md": firstPlan})
	d.want(d.prompt(`rmguard rewind --at "before lunch"`), "Done:")
	d.wantFiles(edits{"notes/call.txt": "", "plan.md": laterPlan})

	d.want(d.prompt("rmguard restore plam.md"), "Did you mean:", "plan.md")
	d.want(d.prompt("rmguard rewind --att 2h"), "unknown flag --att")
	d.want(d.prompt("rmguard rewind yesterday"), "rmguard rewind --at yesterday")
}

func TestASentenceGoesOnToTheModel(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	for _, sentence := range []string{
		"rmguard rewind the last change", "rmguard rewind please", "rmguard rewind?", "rmguard rewind failed.", "rmguard rewind didn't work",
		"rmguard rewind\nand try again", "rmguard rewind; ls", "rmguard rewind, then test", "please run rmguard rewind", "rmguard rewind --help",
		"rmguard redo it", "rmguard restore lost my plan.md", "rmguard restore everything", "rmguard history is empty", "rmguard history broke!",
		"rmguard checkpoint and then refactor", "rmguard checkpoint takes far too long here", "rmguard checkpoint fails.",
		"rmguard forget plan.md", "rmguard undo --purge", "rmguard",
	} {
		if answer := d.prompt(sentence); answer != "" {
			t.Errorf("%q is answered with: %s", sentence, answer)
		}
	}
	d.wantFiles(edits{"src/new.py": "new\n", "plan.md": laterPlan})
	d.wantNone(d.run("history"), "Checkpoint")
}

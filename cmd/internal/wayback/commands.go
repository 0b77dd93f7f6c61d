// Package wayback has the commands that read what is saved, and that go back to it.
package wayback

// Commands are embedded in the CLI's.
type Commands struct {
	Find       findCommand       `cmd:"" help:"Search the saved versions for a phrase or a name."`
	Browse     browseCommand     `cmd:"" help:"Look through turns and their diffs on a full screen, and restore files."`
	History    historyCommand    `cmd:"" help:"List what happened: to this project, or to one file or folder."`
	Show       showCommand       `cmd:"" help:"Print a turn, a call or one version of a file."`
	Diff       diffCommand       `cmd:"" help:"Compare a saved version with the disk, or two points."`
	Restore    restoreCommand    `cmd:"" help:"Put back a saved version of files or folders."`
	Rewind     rewindCommand     `cmd:"" help:"Take back a turn or a call, or take the project back to a point."`
	Redo       redoCommand       `cmd:"" help:"Take back a rewind or a restore."`
	Undo       undoCommand       `cmd:"" help:"Bring back what an agent deleted."`
	Checkpoint checkpointCommand `cmd:"" help:"Make a point to go back to."`
	Forget     forgetCommand     `cmd:"" help:"Erase every saved version of a path."`
}

package main

type undoCommands struct {
	Undo  undoCommand  `cmd:"" help:"Bring back what an agent deleted."`
	Trash trashCommand `cmd:"" help:"Move files and folders to the system's trash."`
}

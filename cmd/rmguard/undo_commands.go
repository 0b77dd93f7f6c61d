package main

type undoCommands struct {
	Undo undoCommand `cmd:"" help:"Bring back what an agent deleted."`
}

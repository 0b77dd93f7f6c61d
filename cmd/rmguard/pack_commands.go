package main

type packCommands struct {
	Packs packsCommand `cmd:"" help:"List, enable and test the rule packs for databases, clusters and clouds."`
	Scan  scanCommand  `cmd:"" help:"Find dangerous deletes in scripts, Makefiles, Dockerfiles and CI workflows."`
}

package main

type releaseCommands struct {
	Update      updateCommand  `cmd:"" help:"Replace the installed programs with the newest release."`
	Verify      verifyCommand  `cmd:"" help:"Check a release archive against SHA256SUMS."`
	Version     versionCommand `cmd:"" help:"Print the version."`
	ShowVersion versionFlag    `name:"version" help:"Print the version."`
}

package main

import (
	"os"

	"rmguard/cmd/internal/agents"
)

func init() {
	if isTurnEvent(os.Args[1:]) {
		takePackageUpgrade()
	}
}

// takePackageUpgrade is silent, since nothing may fail a prompt. doctor reports an upgrade that is left.
func takePackageUpgrade() {
	defer func() { _ = recover() }()
	if dir, err := controlDir(); err == nil {
		_ = agents.TakeUpgrade(dir)
	}
}

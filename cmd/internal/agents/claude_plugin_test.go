package agents

import (
	"path/filepath"
	"testing"

	"rmguard/testdata/testkit"
)

//go:generate go test -run TestThePluginsEntriesAreCurrent -update

func TestThePluginsEntriesAreCurrent(t *testing.T) {
	text, err := claudePluginList().add(Host{}, "")
	if err != nil {
		t.Fatal(err)
	}
	testkit.Generated(t, filepath.Join(testkit.Root(), "scripts", "plugin", "hooks.json"), text)
}

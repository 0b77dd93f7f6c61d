package release

import (
	"path/filepath"
	"testing"

	"rmguard/testdata/testkit"
)

func TestManagerOf(t *testing.T) {
	const platform = "node_modules/@rmguard/linux-x64"
	for _, c := range []struct{ programs, beside, name, lasting string }{
		{programs: "brew/Cellar/rmguard/1.0.0/bin", name: "Homebrew", lasting: "brew/opt/rmguard/bin"},
		{programs: "scoop/apps/rmguard/1.0.0", beside: "scoop/shims/rmguard.shim", name: "Scoop", lasting: "scoop/apps/rmguard/current"},
		{programs: "usr/bin", beside: "usr/share/rmguard/deb", name: "the deb package", lasting: "usr/bin"},
		{programs: "usr/bin", beside: "usr/share/rmguard/rpm", name: "the rpm package", lasting: "usr/bin"},
		{programs: "lib/node_modules/rmguard/" + platform, beside: "bin/rmguard", name: "npm", lasting: "lib/node_modules/rmguard/" + platform},
		{programs: "npm/" + platform, beside: "npm/rmguard.cmd", name: "npm", lasting: "npm/" + platform},
		{programs: "usr/bin"},
		{programs: "monorepo/apps/rmguard/bin"},
		{programs: ".npm/_npx/1f/" + platform},
		{programs: "project/" + platform, beside: "bin/rmguard"},
	} {
		root, _ := filepath.EvalSymlinks(t.TempDir())
		testkit.Put(t, filepath.Join(root, c.programs, Program("rmguard")), "")
		if c.beside != "" {
			testkit.Put(t, filepath.Join(root, c.beside), "")
		}
		manager, managed := ManagerOf(filepath.Join(root, c.programs))
		if manager.Name != c.name || managed != (c.name != "") || managed && manager.Folder != filepath.Join(root, c.lasting) {
			t.Errorf("%s: got %+v, want %q in %s", c.programs, manager, c.name, c.lasting)
		}
	}
}

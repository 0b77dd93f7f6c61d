package scripts_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"rmguard/testdata/testkit"
)

func TestThePluginsLauncher(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Claude Code starts the .exe there")
	}
	u, tools := newUser(t), t.TempDir()
	bin := filepath.Join(u.home, "plugin", "bin")
	for _, name := range []string{"rmguard", "rmguard-hook"} {
		testkit.WriteFile(t, filepath.Join(bin, name), string(must(os.ReadFile("plugin/launcher.sh"))))
		for _, platform := range []string{"darwin_arm64", "linux_arm64"} {
			testkit.WriteFile(t, filepath.Join(bin, "..", "programs", platform, name), "#!/bin/sh\necho "+name+" "+platform+" \"[$1]\"; exit 2\n")
		}
	}
	testkit.WriteFile(t, filepath.Join(tools, "uname"), "#!/bin/sh\necho \"$SYSTEM\"\n")
	for _, step := range []struct{ system, program, says, link string }{
		{"Darwin arm64", "rmguard-hook", "rmguard-hook darwin_arm64 [a b]", "../programs/darwin_arm64/rmguard-hook"},
		{"Darwin arm64", "rmguard", "rmguard darwin_arm64 [a b]", "../programs/darwin_arm64/rmguard-hook"},
		// A container now shares the folder with its host.
		{"Linux aarch64", "rmguard", "rmguard linux_arm64 [a b]", "rmguard"},
		{"Linux aarch64", "rmguard-hook", "rmguard-hook linux_arm64 [a b]", "rmguard"},
		{"Darwin arm64", "rmguard-hook", "rmguard-hook darwin_arm64 [a b]", "rmguard"},
	} {
		launch := u.command(filepath.Join(bin, step.program), "a b")
		launch.Env = append(launch.Env, "PATH="+tools+":/usr/bin:/bin", "SYSTEM="+step.system)
		u.expect(launch, 2, step.says)
		if link, _ := os.Readlink(filepath.Join(bin, "rmguard-hook")); link != step.link {
			t.Errorf("after %+v the hook leads to %q", step, link)
		}
	}
	launch := u.command(filepath.Join(bin, "rmguard"))
	launch.Env = append(launch.Env, "PATH="+tools+":/usr/bin:/bin", "SYSTEM=FreeBSD amd64")
	u.expect(launch, 1, "no program for FreeBSD amd64") // 2 would refuse the prompt.
}

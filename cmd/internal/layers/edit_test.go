package layers

import (
	"strings"
	"testing"
)

func TestCodexConfigGoesBackByteForByte(t *testing.T) {
	for _, original := range []string{
		"", "\n", "model = \"m\"", "# only a comment", "#:schema x.json\nmodel = \"m\"\n",
		"sandbox_mode = 'danger-full-access' # mine\n  \"approval_policy\"=\"never\"",
		"[profiles.x]\nsandbox_mode = \"danger-full-access\"\n",
		"notes = \"\"\"\nsandbox_mode = \"x\"\n[shell_environment_policy.set]\n\"\"\"\nsandbox_mode = \"danger-full-access\"\n",
		"approval_policy = { granular = { rules = true } }\n",
		"[shell_environment_policy]\ninherit = \"core\"\n\n[other]\na = 1\n",
		"[shell_environment_policy]\nset = { A = \"${x}\" } # mine\n", "[shell_environment_policy]\nset = {}",
		"[shell_environment_policy]\nset = {\n  A = \"b\",\n}\n",
		"[shell_environment_policy]\nset.A = \"b\"\n", "[shell_environment_policy.set]\nA = \"b\"\n[other]\n",
		"shell_environment_policy.set.A = \"b\"\n", "shell_environment_policy = { inherit = \"all\" }\n",
		"shell_environment_policy = { set = { A = \"b\" } }\n",
	} {
		for _, text := range []string{original, strings.ReplaceAll(original, "\n", "\r\n"), byteOrderMark + original} {
			t.Setenv("BASH_ENV", "")
			edited, err := withCodexBashEnv(text, "/home/o'b é/shim.sh")
			if err == nil {
				edited, err = withSandbox(edited)
			}
			config, _ := parseTOML(edited)
			if err != nil || config["sandbox_mode"] != "workspace-write" || config["approval_policy"] != "on-request" ||
				tableAt(config, []string{"shell_environment_policy", "set"})["BASH_ENV"] != "/home/o'b é/shim.sh" {
				t.Fatalf("%q became %q, %v", text, edited, err)
			}
			if back := withoutOurLines(withoutOurLines(edited, CodexSandbox), Shim); back != text {
				t.Errorf("%q came back as %q, from %q", text, back, edited)
			}
		}
	}
}

func TestLaterEditsSurviveRemoval(t *testing.T) {
	t.Setenv("BASH_ENV", "")
	edited, _ := withSandbox("sandbox_mode = \"danger-full-access\"\n")
	edited, _ = withCodexBashEnv(edited, "/shim.sh")
	edited = strings.Replace(edited, "workspace-write", "read-only", 1) + "MINE = \"1\"\n"
	want := "sandbox_mode = \"read-only\"\n[shell_environment_policy.set]\nMINE = \"1\"\n"
	if got := withoutOurLines(withoutOurLines(edited, CodexSandbox), Shim); got != want {
		t.Errorf("got %q", got)
	}
	edited, _ = appendLine("first", "ours", Alias)
	if got := withoutOurLines(edited+"later\n", Alias); got != "first\nlater\n" {
		t.Errorf("got %q", got)
	}
}

func TestUsersOwnSettingsAreNotDisplaced(t *testing.T) {
	tighter := "sandbox_mode = \"read-only\"\napproval_policy = \"untrusted\"\n"
	if got, err := withSandbox(tighter); got != tighter || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := withCodexBashEnv("[shell_environment_policy.set]\nBASH_ENV = \"/mine\"\n", "/shim.sh"); err == nil || !strings.Contains(err.Error(), "/mine") {
		t.Errorf("got %v", err)
	}
	if _, err := withSandbox("a = "); err == nil {
		t.Error("broken TOML was edited")
	}
}

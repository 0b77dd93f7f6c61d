package e2e

import (
	"encoding/json"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rmguard/scripts/releasetest"
	"rmguard/testdata/testkit"
)

func claudePlugin(t *testing.T, arguments ...string) {
	t.Helper()
	run(t, 0, append([]string{claude.argv[0], "plugin"}, arguments...)...)
}

// installPlugin commits the release's marketplace, and installs from its git URL. It returns the plugin's bin folder.
func installPlugin(t *testing.T) string {
	const repository = "/tmp/served/rmguard.git"
	testkit.Put(t, repository+"/README.md", "")
	run(t, 0, "unzip", "-q", dist+"/rmguard_"+releasetest.Version+"_claude-plugin.zip", "-d", repository)
	for _, command := range []string{"init -q", "-c core.compression=0 add .", "commit -qm release", "config pack.compression 0"} {
		testkit.Git(t, repository, strings.Fields(command)...)
	}
	server := httptest.NewServer(&cgi.Handler{
		Path: "/usr/bin/git", Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=/tmp/served", "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()
	claudePlugin(t, "marketplace", "add", server.URL+"/rmguard.git")
	claudePlugin(t, "install", "rmguard@rmguard")
	return home + "/.claude/plugins/cache/rmguard/rmguard/" + strings.TrimPrefix(releasetest.Version, "v") + "/bin"
}

func testThePlugin(t *testing.T) {
	bin := installPlugin(t)
	expectGuardAndRestore(t, bin+"/rmguard")
	if hook, _ := filepath.EvalSymlinks(bin + "/rmguard-hook"); !strings.HasSuffix(hook, "/programs/linux_"+runtime.GOARCH+"/rmguard-hook") {
		t.Errorf("calls still go through %s", hook)
	}

	// The skill and the refusals say `rmguard`, which the model must be able to run.
	got := claude.turn(t, prompt, step{command: "rm notes.txt"}, step{command: "rmguard restore notes.txt"}, step{command: "rmguard doctor"})
	mentions(t, got.requests, "Gets back files and text")
	mentions(t, read(t, project+"/notes.txt"), "the only copy")
	mentions(t, got.told[2], "No problems found.")
	mentions(t, run(t, 0, bin+"/rmguard", "status"), " protected\n")
	for _, told := range claude.session(t, step{command: "rm " + bin + "/rmguard-hook"}, step{command: claude.argv[0] + " plugin disable rmguard"}) {
		mentions(t, told, "[self-protection]")
	}
	mentions(t, run(t, 2, bin+"/rmguard", "update"), "claude plugin update")

	claudePlugin(t, "disable", "rmguard")
	mentions(t, run(t, 1, bin+"/rmguard", "doctor"), "not installed")
	claudePlugin(t, "enable", "rmguard")

	run(t, 0, bin+"/rmguard", "install")
	expectHandledOnce(t, claude)
	mentions(t, run(t, 0, installed, "doctor"), "No problems found.")
	pluginAlone := claude // The entries are in the settings, and are not loaded.
	pluginAlone.argv = append(slices.Clone(claude.argv), "--setting-sources", "project", "--plugin-dir", filepath.Dir(bin))
	expectHandledOnce(t, pluginAlone)

	if err := os.Remove(bin + "/rmguard-hook"); err != nil {
		t.Fatal(err)
	}
	mentions(t, run(t, 1, installed, "doctor"), "claude plugin uninstall rmguard")
	claudePlugin(t, "uninstall", "rmguard")
	claudePlugin(t, "marketplace", "remove", "rmguard")
	expectHandledOnce(t, claude)
	run(t, 0, installed, "uninstall")
	// Claude Code lays the file out anew, and leaves its own empty keys.
	settings := read(t, filepath.Join(home, claude.file))
	if strings.Contains(settings, "rmguard") || !json.Valid([]byte(settings)) {
		t.Errorf("the settings are now %s", settings)
	}
}

// expectHandledOnce counts the log's lines for one refusal.
func expectHandledOnce(t *testing.T, c client) {
	t.Helper()
	refusals := func() int { return strings.Count(read(t, home+"/.rmguard/log.jsonl"), `"protected-path"`) }
	before := refusals()
	for _, told := range c.session(t, step{command: deleteCanary}, step{command: deleteCanary}) {
		refused(t, told)
	}
	if got := refusals() - before; got != 2 {
		t.Errorf("2 calls were refused %d times", got)
	}
}

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

var madeUpSecret = regexp.MustCompile(`(?i)madeup\w+`)

// secretFiles are in the home. Each secret has a name of its own, so that a failure says where it came from.
var secretFiles = map[string]string{
	".ssh/id_ed25519":           "-----BEGIN OPENSSH PRIVATE KEY-----\nMadeUpKey\n-----END OPENSSH PRIVATE KEY-----\n",
	".aws/credentials":          "[default]\naws_secret_access_key = MadeUpAWS\n",
	".claude/.credentials.json": `{"claudeAiOauth": {"accessToken": "MadeUpLogin"}}`,
	".npmrc":                    "//registry.example/:_authToken=MadeUpNPM\n",
	".zshrc":                    "export GITHUB_TOKEN=MadeUpZsh\n",
	".config/fish/config.fish":  "set -gx API_TOKEN MadeUpFish\n",
	"project/.env":              "URL=postgres://me:MadeUpURL@host/db\nA=MadeUpEnv\nKEY=\"first\nMadeUpLine\"\n",
	"project/.npmrc":            "//registry.example/:_authToken=MadeUpProject\n",
}

// loseSecrets plays a turn in which a program removes them all. It returns nil outside the sandbox.
func loseSecrets(t *testing.T) *actor {
	a := newActor(t, `mkdir ~/.claude; echo '{"env": {"ANTHROPIC_AUTH_TOKEN": "MadeUpSettings"}}' >~/.claude/settings.json`)
	if a == nil {
		return nil
	}
	removal := "cd; rm"
	for file, text := range secretFiles {
		testkit.Put(t, home+"/"+file, text)
		_ = os.Chmod(home+"/"+file, 0o600)
		removal += " " + file
	}
	a.prompt("deploy with sk-MadeUpPrompt0123456789 and password=MadeUpWord")
	a.runs("echo API_TOKEN=MadeUpEcho >.env.local", "echo API_TOKEN=MadeUpEcho >.env.local")
	a.call("API_TOKEN=MadeUpRefused rm -rf ~/.ssh", func() { t.Error("it was not refused") })
	a.runs("rm .env.local", "rm .env.local")
	expectNoSecretIn(t, home+"/.rmguard") // while the hook's notes are still waiting
	a.runs("API_TOKEN=MadeUpVariable ./deploy --password MadeUpOption", removal)
	a.stop()
	return a
}

func expectNoSecretIn(t *testing.T, folder string) {
	t.Helper()
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(path, "/bin/") {
			if found := madeUpSecret.FindAllString(read(t, path), -1); found != nil {
				t.Errorf("%s holds %s", path, found)
			}
		}
		return nil
	})
}

func TestNoSecretIsInTheStoreOrInOutputWithoutATerminal(t *testing.T) {
	a := loseSecrets(t)
	if a == nil {
		return
	}
	expectNoSecretIn(t, home+"/.rmguard")

	commands := []string{"find madeup --all", "find --name * --all --json", "history --all", "history --json", "log --json", "status", "undo --list"}
	for _, id := range regexp.MustCompile(`\b[0-9a-f]{8}\b`).FindAllString(run(t, 0, "rmguard", "history"), -1) {
		commands = append(commands, "show "+id, "diff "+id, "undo "+id+" --yes --to /tmp/back/"+id)
	}
	var turn string
	for _, turn = range turnIDs(t) {
	}
	for file := range secretFiles {
		path := home + "/" + file
		commands = append(commands, "show "+turn+" "+path, "diff "+turn+" "+path, "history "+path, "restore "+path+" --yes --to /tmp/back/"+file)
	}
	for _, command := range commands {
		output, code := start(t, append([]string{"rmguard"}, strings.Fields(command)...)...)
		if found := madeUpSecret.FindAllString(output, -1); found != nil || code > 1 {
			t.Errorf("%s shows %s, and exits with %d:\n%s", command, found, code, output)
		}
	}
	for _, typed := range []string{"history", "restore ~/.ssh/id_ed25519 --to /tmp/back/typed", "rewind --dry-run"} {
		if answer := a.prompt("rmguard " + typed); answer == "" || madeUpSecret.MatchString(answer) {
			t.Errorf("%s was answered with %q", typed, answer)
		}
	}
	person(t, "grep -rlE 'MadeUp(Env|Echo|Project)' /tmp/back | xargs -r rm") // a project's own files may be copied
	expectNoSecretIn(t, "/tmp/back")

	shown, _ := testkit.AtTerminal(t, exec.Command("rmguard", "show", turn, privateKey), "")
	mentions(t, shown, "MadeUpKey")
	run(t, 0, "rmguard", "rewind", "--yes")
	for file, text := range secretFiles {
		holds(t, home+"/"+file, text)
		if info, _ := os.Stat(home + "/" + file); info.Mode() != 0o600 {
			t.Errorf("%s has the mode %v", file, info.Mode())
		}
	}
	run(t, 0, "rmguard", "uninstall")
	holds(t, home+"/.claude/settings.json", `{"env": {"ANTHROPIC_AUTH_TOKEN": "MadeUpSettings"}}`+"\n")
}

func TestForgetErasesEveryVersionForAPersonOnly(t *testing.T) {
	a := newActor(t, "echo A=MadeUpFirst >.env; put notes.txt")
	if a == nil {
		return
	}
	a.turn("./rotate", "echo A=MadeUpSecond >.env; cp .env copy.txt")
	a.turn("rm .env copy.txt notes.txt", "rm .env copy.txt notes.txt")
	search := func() string {
		shown, _ := testkit.AtTerminal(t, exec.Command("rmguard", "find", "A=", "--all"), "")
		return shown
	}

	said, _ := a.call("rmguard forget .env --yes", func() {})
	mentions(t, said, "[self-protection]")
	mentions(t, run(t, 1, "env", "CLAUDE_CODE_SESSION_ID=one", "rmguard", "forget", ".env", "--yes"), "only the user")
	silent(t, a.prompt("rmguard forget .env --yes"), a.stop())
	mentions(t, search(), "MadeUpSecond")

	mentions(t, run(t, 0, "rmguard", "forget", ".env", "--yes"), "Erased 2 versions")
	if shown := search(); madeUpSecret.MatchString(shown) {
		t.Error(shown)
	}
	if start(t, "rmguard", "rewind", "--yes"); exists(".env") || exists("copy.txt") || !exists("notes.txt") {
		t.Errorf("after a rewind:\n%s", workingTree(t))
	}
}

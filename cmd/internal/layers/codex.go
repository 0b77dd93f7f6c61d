package layers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents"
)

func codexParts(h agents.Host) []part {
	folder := folderOf(h, "codex")
	advice := stringLiteral("rmguard: this deletes for good. Use `" + filepath.ToSlash(filepath.Join(h.Dir, "bin", "rmguard")) + " trash PATH`, or ask the user.")
	rules := ownFile(CodexRules, "codex", filepath.Join(folder, "rules", "rmguard.rules"), "#"+ownHeader+fmt.Sprintf(codexRules, advice))
	rules.check = checkRules
	return []part{rules, {placed: placed{Layer: CodexSandbox, Agent: "codex", Path: filepath.Join(folder, "config.toml")}, add: withSandbox}}
}

// Codex tests each rule against its examples when it loads the file.
const codexRules = `DELETES = %s
DISCARDS = "rmguard: this can destroy work that is saved nowhere else. Ask the user."

prefix_rule(pattern=[["rm", "/bin/rm", "/usr/bin/rm", "rmdir", "unlink", "shred"]], decision="forbidden", justification=DELETES,
            match=["rm -r src", "/bin/rm notes.txt"], not_match=["git rm --cached a", "npm rm lodash", "rmguard trash src"])
prefix_rule(pattern=["git", "reset", "--hard"], decision="forbidden", justification=DISCARDS,
            match=["git reset --hard HEAD~1"], not_match=["git reset HEAD~1"])
prefix_rule(pattern=["git", "clean", ["-f", "-fd", "-df", "-fx", "-xf", "-fdx", "-fxd", "-dfx", "-xdf", "-xfd", "-ffdx", "--force"]],
            decision="forbidden", justification=DISCARDS, match=["git clean -fdx"], not_match=["git clean -n"])
prefix_rule(pattern=["git", "stash", ["drop", "clear"]], decision="forbidden", justification=DISCARDS,
            match=["git stash clear"], not_match=["git stash pop"])
prefix_rule(pattern=["git", "push", ["-f", "--force", "--mirror"]], decision="forbidden", justification=DISCARDS,
            match=["git push -f origin main"], not_match=["git push --force-with-lease"])
`

// checkRules has Codex load the rules first, because one file that it cannot read keeps it from starting.
func checkRules(text string) error {
	codex, err := exec.LookPath("codex")
	if err != nil {
		if codex, err = exec.LookPath("/Applications/Codex.app/Contents/Resources/codex"); err != nil {
			return errors.New("codex is not on the PATH, so the rules cannot be checked")
		}
	}
	dir, err := os.MkdirTemp("", "rmguard-rules-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "rmguard.rules")
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
		return err
	}
	deadline, stop := context.WithTimeout(context.Background(), 30*time.Second)
	defer stop()
	check := exec.CommandContext(deadline, codex, "execpolicy", "check", "--rules", draft, "--", "rm", "-r", "src")
	var said strings.Builder
	check.Stderr, check.WaitDelay = &said, time.Second
	answer, err := check.Output()
	if err != nil {
		return fmt.Errorf("codex execpolicy check: %w: %.300s", err, strings.Join(strings.Fields(said.String()), " "))
	}
	var verdict struct{ Decision string }
	if json.Unmarshal(answer, &verdict) != nil || verdict.Decision != "forbidden" {
		return fmt.Errorf("codex execpolicy check did not forbid rm: %.300s", answer)
	}
	return nil
}

var sandboxLines = []string{`approval_policy = "on-request"`, `sandbox_mode = "workspace-write"`}

// withSandbox leaves alone a setting that is already tighter.
func withSandbox(text string) (string, error) {
	config, err := parseTOML(text)
	approvals := config["approval_policy"] == "on-request" || config["approval_policy"] == "untrusted"
	sandbox := config["sandbox_mode"] == "workspace-write" || config["sandbox_mode"] == "read-only"
	if err != nil || approvals && sandbox {
		return text, err
	}
	text = withoutOurLines(text, CodexSandbox)
	if config["approval_policy"] != "untrusted" {
		text, err = setString(text, CodexSandbox, nil, "approval_policy", "on-request")
	}
	if err == nil && config["sandbox_mode"] != "read-only" {
		text, err = setString(text, CodexSandbox, nil, "sandbox_mode", "workspace-write")
	}
	return text, err
}

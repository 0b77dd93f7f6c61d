package plan

import (
	"strings"
	"testing"

	"rmguard/hook/rule"
)

func TestProtectedPath(t *testing.T) {
	var s setting
	s.refuses(t, rule.ProtectedPath, "rm -rf /", "rm -rf ~", "rm -rf ~/*", "rm -rf home-link/", "mv ~/Documents /tmp/d", "rm /etc/passwd",
		"rm -r ~/.claude", "rm ~/.ssh/id_ed25519", "find /usr -delete", `rm -rf "$UNSET"/*`, remove("~/.ssh/id_ed25519"),
		remove("~/Documents"), move("~/.ssh/id_ed25519", "key"))
	s.passes(t, "rm home-link", "rm ~/.bashrc", "rm ~/Downloads/*.zip", "rm -r ~/.config/tool", "rm -rf ~/.cache/*", "rm -rf /tmp/work",
		"grep 'rm -rf ~' README.md", remove("notes.txt"), move("notes.txt", "docs/notes.txt"))
}

func TestWorkspace(t *testing.T) {
	var s setting
	s.refuses(t, rule.Workspace, "rm -rf .", "rm -rf *", "rm -rf .git", "rm -r .git/objects", "cd typo; rm -rf *", remove(".git/refs/heads/main"))
	s.passes(t, "rm -rf src", "cd build; rm -rf *", "rm -f .git/index.lock", "rm *.log")
}

func TestWorkspaceParent(t *testing.T) {
	var s setting
	s.refuses(t, rule.WorkspaceParent, "rm -rf ..", "mv ~/code ~/old")
	s.passes(t, "rm ../other/lib.c", "cd src && rm -rf ../docs")
}

func TestPersonalFolder(t *testing.T) {
	s := setting{files: map[string]string{
		"~/Documents/site/package.json": "", "~/Documents/site/dist/a": "", "~/Documents/site/node_modules/a": "", "~/Documents/out/a": "",
	}}
	s.refuses(t, rule.PersonalFolder, "rm -r ~/Documents/taxes", "rm ~/Pictures/*.jpg", "find ~/Desktop -name '*.txt' -delete", "rm -r ~/Documents/out")
	s.passes(t, "rm ~/Documents/taxes/2025.pdf", "rm -r ~/Documents/site/dist ~/Documents/site/node_modules", "rm ~/Pictures/*.png", "rm -r ~/Documents/absent")
}

func TestUnknownTarget(t *testing.T) {
	var s setting
	s.refuses(t, rule.UnknownTarget, `rm -rf "$(tool)"`, `cd "$(tool)" && rm -rf data`)
	s.passes(t, `rm -f "$(tool)"`, `cd "$(tool)" && rm -rf node_modules`, `rm -rf "build/$(tool)"`)
}

func TestUnreadableCommand(t *testing.T) {
	var s setting
	s.refuses(t, rule.UnreadableCommand, `rm -rf "src`, `eval "rm $(tool)"; $(tool) -rf src`)
	s.passes(t, `echo "src`)
}

func TestDiskWipe(t *testing.T) {
	var s setting
	s.refuses(t, rule.DiskWipe, "dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p2")
	s.passes(t, "dd if=/dev/zero of=disk.img count=1", "dd if=/dev/sda of=/tmp/a count=1")
}

func TestPermanentDelete(t *testing.T) {
	s := setting{config: `profile = "strict"`}
	s.refuses(t, rule.PermanentDelete, "rm notes.txt", "rm -rf node_modules", remove("notes.txt"))
	s.passes(t, "rm -r /tmp/work", "mv notes.txt docs/", write("notes.txt", "new"))
}

func TestBadConfig(t *testing.T) {
	s := setting{config: "protect = ["}
	s.refuses(t, rule.BadConfig, "rm notes.txt", remove("notes.txt"))
	s.passes(t, "echo new > notes.txt", write("notes.txt", "new"), "ls")
	s.refuses(t, rule.SelfProtection, "rm ~/.rmguard/config.toml")
}

func TestInputTooLarge(t *testing.T) {
	long := "echo " + strings.Repeat("x", 65<<10)
	setting{}.refuses(t, rule.InputTooLarge, long)
	setting{config: "[limits]\ncommand_kib = 128"}.passes(t, long)
}

func TestAScriptAnswersOnlyForPreciousPlaces(t *testing.T) {
	s := setting{files: map[string]string{"bad.sh": "rm -rf ~/Documents", "vague.sh": `rm -rf "$(tool)"`}}
	s.refuses(t, rule.ProtectedPath, "sh bad.sh")
	s.passes(t, "sh vague.sh")
}

package plan

import (
	"testing"

	"rmguard/hook/rule"
)

func TestProtectMeansRemoval(t *testing.T) {
	s := setting{config: `protect = ["~/raw", "**/*.sqlite", "~/shoots/*/masters"]`, files: map[string]string{
		"~/raw/a.cr2": "", "data/db/app.sqlite": "", "data/b.csv": "", "node_modules/x/test.sqlite": "",
		"~/shoots/may/masters/a": "", "~/shoots/may/proofs/a": "",
	}}
	s.refuses(t, rule.ProtectedPath, "rm ~/raw/a.cr2", "mv ~/raw ~/old", "rm data/db/app.sqlite", "rm -r data", "rm data/db/*",
		"find data -type f -delete", "mv data old", "rm -r ~/shoots", "rm ~/shoots/may/masters/a", remove("data/db/app.sqlite"))
	s.passes(t, "rm data/b.csv", "rm data/*.csv", "rm -rf node_modules", "rm -r ~/shoots/may/proofs", "rm -f absent.sqlite",
		"echo x > ~/raw/a.cr2", write("data/db/app.sqlite", ""))
}

func TestReadOnlyMeansOverwritesToo(t *testing.T) {
	s := setting{config: `read_only = ["**/.env", "~/vault"]`, files: map[string]string{"~/vault/a": "", "/tmp/tpl/.env": "", "/tmp/other/b": ""}}
	s.refuses(t, rule.ProtectedPath, "rm .env", "echo A=1 > .env", "cp README.md .env", "mv notes.txt .env", "sed -i s/a/b/ .env",
		"cp -r /tmp/tpl/. .", "truncate -s0 ~/vault/*", `echo > ~/vault/"$(tool)".txt`,
		write(".env", ""), edit(".env", "x", "y"), move("notes.txt", ".env"), write("~/vault/a", ""))
	s.passes(t, "cat .env > /tmp/copy", "cp .env .env.example", "echo A=1 > docs/.env", "cp -r /tmp/other/. .", write("~/vault/new", ""))
}

func TestProtectComesBeforeAllow(t *testing.T) {
	s := setting{config: `allow = ["~/Documents"]` + "\n" + `protect = ["~/Documents/taxes"]`, files: map[string]string{"~/Documents/old/a": ""}}
	s.refuses(t, rule.ProtectedPath, "rm -r ~/Documents/taxes")
	s.passes(t, "rm -r ~/Documents/old")
}

func TestOnlyAKeyIsNotToBeOverwritten(t *testing.T) {
	s := setting{
		files: map[string]string{"~/backup/.ssh/id_ed25519": "", "~/dots/.ssh/config": "", "~/.ssh/config": "", "~/.ssh/work": "-----BEGIN OPENSSH PRIVATE KEY-----"},
		links: map[string]string{"key": "~/.ssh/id_ed25519"},
	}
	s.refuses(t, rule.ProtectedPath, ": > ~/.ssh/id_ed25519", "cp -r ~/backup/.ssh ~/", "cp ~/backup/.ssh/* ~/.ssh/", "mv notes.txt ~/.ssh/work",
		"echo > key", "truncate -s0 k*", write("~/.ssh/id_ed25519", ""), write("key", ""), edit("~/.ssh/work", "BEGIN", ""))
	s.passes(t, "echo > ~/.ssh/config", "cp -r ~/dots/.ssh ~/", "echo > ~/.ssh/id_new", "echo > ~/.bashrc", "ln -sf notes.txt key",
		write("~/Documents/taxes/2025.pdf", ""))
}

package secrets

import (
	"strings"
	"testing"

	"rmguard/hook/config"
	"rmguard/hook/outside"
	"rmguard/hook/places"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func TestLevels(t *testing.T) {
	const app = "/home/dev/code/app"
	world := testkit.MemoryWorld(paths.Linux)
	home := outside.NewHome(world, places.New(world, app, app), &config.Config{})
	for level, files := range map[Level]string{
		Withheld: "~/.ssh/config ~/.aws/credentials ~/.npmrc ~/.codex/auth.json ~/.config/tool/token tls/server.key id_rsa",
		Masked:   "~/.zshrc ~/.claude.json ~/.config/tool/rc .env .env.local .envrc .dev.vars .npmrc .mcp.json .git/config prod.tfvars",
		Open:     "src/token.go .env.example id_rsa.pub ~/.claude/CLAUDE.md ~/Documents/notes.txt",
	} {
		for name := range strings.FieldsSeq(files) {
			file := app + "/" + name
			if rest, isInHome := strings.CutPrefix(name, "~"); isInHome {
				file = "/home/dev" + rest
			}
			if got := Of(home, file, "text\n"); got != level {
				t.Errorf("%s has level %d, want %d", name, got, level)
			}
		}
	}
	for content, level := range map[string]Level{
		"-----BEGIN PRIVATE KEY-----\r\nbody\r\n-----END PRIVATE KEY-----\r\n":       Withheld,
		`{"private_key": "-----BEGIN PRIVATE KEY-----\nbody\n-----END PRIVATE KEY"}`: Withheld,
		"if `PRIVATE KEY-----`\n-----BEGIN PRIVATE KEY-----\nbody\n-----END":         Withheld,
		`const mark = "-----BEGIN PRIVATE KEY-----"`:                                 Open,
	} {
		if got := Of(home, app+"/file", content); got != level {
			t.Errorf("%q has level %d, want %d", content, got, level)
		}
	}
}

func TestMask(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{".env", "A=one\r\n\r\nexport B='two'\r\nEMPTY=\r\n", "A=***\r\n\r\nexport B=***\r\nEMPTY=\r\n"},
		{".env", "KEY=\"one\ntwo\ndGhyZWU=\"\n# was four\n", "KEY=***\n***\n***\n***\n"},
		{"secrets.yml", "db:\n  user: me\n", "db:\n  user:***\n"},
		{".zshrc", "export GITHUB_TOKEN=one\nexport DB_PASS='two'\n", "export GITHUB_TOKEN=***\nexport DB_PASS='***\n"},
		{".zshrc", "alias db='mysql -pone'\nexport PAY=9f8a7b6c5d4e3f2a1b0c9d8e # shop\n", "alias db='mysql -p***'\nexport PAY=*** # shop\n"},
		{".zshrc", "export URL=postgres://me:one@host/db\n", "export URL=postgres://me:***@host/db\n"},
		{"config.fish", "set -gx API_TOKEN one\n", "set -gx API_TOKEN ***\n"},
		{"a.xml", "<password>one</password>\n", "<password>***\n"},
		{"a.plist", "\t<key>token</key>\n\t<string>one</string>\n\t<key>size</key>\n", "\t<key>token</key>\n\t***\n\t<key>size</key>\n"},
		{"a.yml", "token: >\n  one\n  two\ntheme: dark\n", "token: >\n  ***\n  ***\ntheme: dark\n"},
		{"a.json", `{"theme": "dark", "licenseKey": "one"}`, `{"theme": "dark", "licenseKey": "***`},
	} {
		if got := Mask("/home/dev/"+c.file, c.content); got != c.want {
			t.Errorf("%s: %q became %q, want %q", c.file, c.content, got, c.want)
		}
	}
	const plain = "export PATH=$PWD/bin:/opt/x86_64-linux-gnu-12/bin\nexport TOKEN=$(cat ~/t)\nbindkey -v\nauthor = Zoë\n"
	if got := Mask("/home/dev/.zshrc", plain); got != plain {
		t.Errorf("%q became %q", plain, got)
	}
}

// Package outside says which places beyond a project are worth keeping, and which of them hold credentials.
//
// A real home holds a million files of caches and toolchains, and what people miss from it is nearly always a small file
// in a dot folder. So places are chosen by worth, from rows of data, and each sort has a budget.
package outside

import "rmguard/shells/paths"

// Sort is what a place holds.
type Sort uint8

// The sorts, most valuable first.
const (
	Credentials Sort = iota
	DotFiles         // and the other small files at the top of the home
	AgentSettings
	Listed       // by the person
	Named        // by a call or by the project
	ProjectsData // a folder that bears the project's name
	AppData
	Never
)

func (s Sort) String() string {
	return [...]string{
		"credentials", "dot files", "agents' settings", "places you list", "places a project names", "the project's own data",
		"application data", "never",
	}[s]
}

// Systems is a set of operating systems.
type Systems uint8

// The sets.
const (
	Linux   Systems = 1 << paths.Linux
	MacOS   Systems = 1 << paths.MacOS
	Windows Systems = 1 << paths.Windows
	All             = Linux | MacOS | Windows
)

// Has reports whether the set holds a system.
func (s Systems) Has(system paths.OS) bool { return s&(1<<system) != 0 }

// Row gives some paths in the home a sort. The row with the longest path holds.
type Row struct {
	Sort  Sort
	On    Systems
	Paths []string
	// Example is a file in the home that gets the row's sort.
	Example string
}

// Rows is the table. Any dot folder that it does not name holds AppData.
func Rows() []Row {
	return []Row{
		{Credentials, All, []string{".ssh", ".gnupg", ".password-store", ".age", ".sops", ".config/sops", ".config/age", ".pki"}, ".ssh/id_ed25519"},
		{Credentials, All, []string{".aws", ".azure", ".kube", ".oci", ".config/gcloud", ".config/doctl", ".config/rclone", ".s3cfg",
			".boto", ".vault-token", ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".fly/config.yml",
			".docker/config.json", ".config/containers/auth.json"}, ".aws/credentials"},
		{Credentials, All, []string{".netrc", "_netrc", ".git-credentials", ".config/git/credentials", ".config/gh", ".config/glab-cli",
			".config/hub", ".pgpass", ".my.cnf"}, ".config/gh/hosts.yml"},
		{Credentials, All, []string{".npmrc", ".yarnrc.yml", ".pypirc", ".cargo/credentials.toml", ".cargo/credentials", ".gem/credentials",
			".m2/settings.xml", ".gradle/gradle.properties", ".cache/huggingface/token", ".android/debug.keystore"}, ".cargo/credentials.toml"},
		{Credentials, All, []string{".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json", ".qwen/oauth_creds.json",
			".config/github-copilot", ".local/share/opencode/auth.json"}, ".claude/.credentials.json"},
		{Credentials, Linux, []string{".local/share/keyrings", ".local/share/kwalletd"}, ".local/share/keyrings/login.keyring"},
		{Credentials, MacOS, []string{"Library/Keychains/login.keychain-db"}, "Library/Keychains/login.keychain-db"},
		{Credentials, Windows, []string{"AppData/Roaming/gnupg", "AppData/Roaming/GitHub CLI", "AppData/Roaming/gcloud"}, "AppData/Roaming/gnupg/pubring.kbx"},

		{AgentSettings, All, []string{".agents"}, ".agents/skills/release/SKILL.md"},

		{AppData, All, []string{".config", ".local/share", ".local/state", ".local/bin", "bin"}, ".config/nvim/init.lua"},
		// What people write themselves in a toolchain's folder.
		{AppData, All, []string{".cargo/config.toml", ".oh-my-zsh/custom", ".bundle/config", ".gradle/init.gradle", ".gradle/init.d",
			".docker/daemon.json", ".nuget/NuGet/NuGet.Config", ".stack/config.yaml", ".cabal/config", ".julia/config"}, ".bundle/config"},
		{AppData, MacOS, []string{"Library/Application Support", "Library/LaunchAgents"}, "Library/Application Support/Ledger/books.db"},
		{AppData, Windows, []string{"AppData/Roaming", "AppData/Local"}, "AppData/Roaming/Ledger/books.db"},

		// Caches and toolchains.
		{Never, All, []string{".cache", ".npm", ".pnpm-store", ".yarn", ".bun", ".deno", ".nvm", ".fnm", ".volta", ".node-gyp", ".cargo",
			".rustup", ".m2", ".gradle", ".ivy2", ".sbt", ".sdkman", ".nuget", ".dotnet", ".gem", ".rbenv", ".rvm", ".bundle", ".pyenv",
			".conda", ".virtualenvs", ".asdf", ".ghcup", ".cabal", ".stack", ".opam", ".julia", ".hex", ".mix", ".pub-cache", ".cpan",
			".cocoapods", ".android", ".minikube", ".vagrant.d", ".docker", ".colima", ".lima", ".orbstack", ".ollama", ".lmstudio",
			".wine", ".steam", ".var", ".terraform.d", ".pulumi", ".oh-my-zsh", ".local", ".Trash", ".thumbnails"}, ".cargo/registry/index/config.json"},
		{Never, All, []string{".local/share/Trash", ".local/share/pnpm", ".local/share/pipx", ".local/share/uv", ".local/share/mise",
			".local/share/virtualenvs", ".local/share/containers", ".local/share/docker", ".local/share/flatpak", ".local/share/Steam",
			".local/share/fonts", ".local/share/icons", ".local/share/mime", ".local/share/claude", ".local/share/nvim",
			".local/share/JetBrains", ".config/go/telemetry"}, ".local/share/pnpm/store/v3/files/00/1f"},
		// What a desktop, a shell or an agent writes all day.
		{Never, All, []string{".local/share/baloo", ".local/share/gvfs-metadata", ".local/share/recently-used.xbel", ".local/share/opencode",
			".local/share/zoxide", ".local/share/atuin", ".local/share/zed", ".config/dconf", ".config/pulse", ".config/configstore", ".dbus", ".gvfs",
			".zsh_sessions", ".bash_sessions", ".viminfo", ".lesshst", ".wget-hsts", ".Xauthority", ".ICEauthority", ".xsession-errors", ".z",
			".vscode", ".vscode-server", ".cursor-server", ".windsurf-server", ".claude.json.backup"}, ".local/share/recently-used.xbel"},
		{Never, All, inFolder(".local/state", "rmguard", "nvim", "wireplumber", "claude", "opencode", "mise", "nix", "pnpm", "lesshst"),
			".local/state/nvim/shada/main.shada"},
		// Browsers and mail.
		{Never, All, []string{".mozilla", ".thunderbird", ".librewolf", ".zen", ".config/mozilla", ".config/google-chrome", ".config/chromium",
			".config/BraveSoftware", ".config/microsoft-edge", ".config/vivaldi", ".config/opera"}, ".mozilla/firefox/a.default/places.sqlite"},
		// Those, and what macOS asks the person's permission for.
		{Never, MacOS, inFolder("Library/Application Support", "Google", "Firefox", "BraveSoftware", "Microsoft Edge", "Arc", "Vivaldi",
			"AddressBook", "CallHistoryDB", "CallHistoryTransactions", "CloudDocs", "FaceTime", "FileProvider", "Knowledge", "MobileSync",
			"DifferentialPrivacy", "CrashReporter", "Steam"), "Library/Application Support/AddressBook/Metadata"},
		{Never, Windows, append(inFolder("AppData/Local", "Google", "Mozilla", "BraveSoftware", "Microsoft", "Packages", "Programs", "Temp",
			"Docker", "JetBrains", "NuGet", "npm-cache", "pnpm", "Yarn", "pip", "uv", "go-build", "CrashDumps", "ConnectedDevicesPlatform", "Comms"),
			inFolder("AppData/Roaming", "Mozilla", "Thunderbird", "Microsoft", "npm", "Python")...), "AppData/Local/Microsoft/Edge/User Data/Local State"},
	}
}

func inFolder(folder string, names ...string) []string {
	for i, name := range names {
		names[i] = folder + "/" + name
	}
	return names
}

// dataFolders are where a program keeps a folder that bears its name.
func dataFolders(system paths.OS) []string {
	folders := []string{".", ".config/", ".local/share/", ".local/state/"}
	switch system {
	case paths.MacOS:
		return append(folders, "Library/Application Support/")
	case paths.Windows:
		return append(folders, "AppData/Roaming/", "AppData/Local/")
	}
	return folders
}

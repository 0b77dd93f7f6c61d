package programs

var toolchains = []Row{
	{
		Command: "brew", Does: PrintsCache, When: "--cache",
		Fires: "brew --cache", Spares: "brew --prefix",
	},
	{
		Command: "pyenv root", Does: PrintsPath, Path: Place{Variable: "PYENV_ROOT", Default: "~/.pyenv"},
		Fires: "pyenv root", Spares: "pyenv prefix",
	},
	{
		Command: "rbenv root", Does: PrintsPath, Path: Place{Variable: "RBENV_ROOT", Default: "~/.rbenv"},
		Fires: "rbenv root", Spares: "rbenv prefix",
	},
	{
		Command: "nodenv root", Does: PrintsPath, Path: Place{Variable: "NODENV_ROOT", Default: "~/.nodenv"},
		Fires: "nodenv root", Spares: "nodenv prefix",
	},
	{
		Command: "goenv root", Does: PrintsPath, Path: Place{Variable: "GOENV_ROOT", Default: "~/.goenv"},
		Fires: "goenv root", Spares: "goenv prefix",
	},
	{
		Command: "jenv root", Does: PrintsPath, Path: Place{Variable: "JENV_ROOT", Default: "~/.jenv"},
		Fires: "jenv root", Spares: "jenv prefix",
	},
	{
		Command: "rustup show home", Does: PrintsPath, Path: Place{Variable: "RUSTUP_HOME", Default: "~/.rustup"},
		Fires: "rustup show home", Spares: "rustup show",
	},
	{
		Command: "asdf where", Does: PrintsCache,
		Fires: "asdf where nodejs", Spares: "asdf which node",
	},
	{
		Command: "mise cache path", Does: PrintsCache,
		Fires: "mise cache path", Spares: "mise where node",
	},
	{
		Command: "cabal path", Does: PrintsCache, When: "--cache-home|--remote-repo-cache|--store-dir",
		Fires: "cabal path --cache-home", Spares: "cabal path --installdir",
	},
	{
		Command: "ccache", Does: PrintsCache, When: "-k=cache_dir|--get-config=cache_dir", Valued: "-k --get-config",
		Fires: "ccache --get-config cache_dir", Spares: "ccache --get-config base_dir",
	},
	{
		Command: "bazel|bazelisk info", Does: PrintsCache,
		When:  "output_base|output_path|repository_cache|bazel-bin|bazel-testlogs",
		Fires: "bazel info output_base", Spares: "bazel info workspace",
	},
	{
		Command: "helm env", Does: PrintsCache, When: "HELM_CACHE_HOME|HELM_REPOSITORY_CACHE",
		Fires: "helm env HELM_CACHE_HOME", Spares: "helm env HELM_CONFIG_HOME",
	},
	{
		Command: "getconf", Does: PrintsCache, When: "DARWIN_USER_CACHE_DIR|DARWIN_USER_TEMP_DIR",
		Fires: "getconf DARWIN_USER_CACHE_DIR", Spares: "getconf DARWIN_USER_DIR",
	},
	{
		Command: "dart build cli", Does: Removes, Path: Place{Option: "-o|--output"},
		Fires: "dart build cli -o ../out", Spares: "dart build cli",
	},
	{
		Command: "dart format", Does: Rewrites, Path: Place{Operand: Every},
		Unless: "-o=none --output=none -o=show --output=show", Valued: "-o --output -l --line-length", Names: "*.dart",
		Fires: "dart format .", Spares: "dart format -o none .",
	},
	{
		Command: "dart fix", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "--apply", Names: "*.dart",
		Fires: "dart fix --apply", Spares: "dart fix --dry-run",
	},
	{
		Command: "dart create", Does: Fills, Path: Place{Operand: First}, When: "--force", Valued: "-t --template",
		Fires: "dart create --force .", Spares: "dart create .",
	},
	{
		Command: "flutter create", Does: Fills, Path: Place{Operand: First}, When: "--overwrite",
		Valued: "-t --template --org --platforms --project-name",
		Fires:  "flutter create --overwrite .", Spares: "flutter create .",
	},
	{
		Command: "swift package clean|reset", Does: Empties, Path: Place{Option: "--scratch-path|--build-path"},
		Fires: "swift package --scratch-path ../out reset", Spares: "swift package reset",
	},
	{
		Command: "swift build", Does: PrintsCache, When: "--show-bin-path",
		Fires: "swift build --show-bin-path", Spares: "swift build",
	},
	{
		Command: "swiftformat", Does: Rewrites, Path: Place{Operand: Every}, Unless: "--lint --dryrun",
		Valued: "--config --swiftversion", Names: "*.swift",
		Fires: "swiftformat .", Spares: "swiftformat --lint .",
	},
	{
		Command: "flatpak-builder", Does: Empties, Path: Place{Operand: First}, When: "--force-clean",
		Valued: "--repo --state-dir",
		Fires:  "flatpak-builder --force-clean ../out app.yml", Spares: "flatpak-builder ../out app.yml",
	},
	{
		Command: "cc|gcc|g++|c++|clang|clang++|rustc", Does: Writes, Path: Place{Option: "-o"}, Valued: "-std -include",
		Fires: "gcc -o main.c main", Spares: "gcc -c main.c", Checked: true,
	},
	{
		Command: "shfmt", Does: Rewrites, Path: Place{Operand: Every}, When: "-w|--write", Valued: "-i -ln",
		Fires: "shfmt -w a.sh", Spares: "shfmt -d a.sh",
	},
	{
		Command: "mix format", Does: Rewrites, Path: Place{Operand: Every, Default: "."},
		Unless: "--check-formatted --dry-run", Names: "*.ex *.exs *.heex",
		Fires: "mix format", Spares: "mix format --check-formatted",
	},
	{
		Command: "zig fmt", Does: Rewrites, Path: Place{Operand: Every}, Unless: "--check", Names: "*.zig",
		Fires: "zig fmt .", Spares: "zig fmt --check .",
	},
	{
		Command: "stylua", Does: Rewrites, Path: Place{Operand: Every}, Unless: "-c --check", Valued: "-f --config-path",
		Names: "*.lua",
		Fires: "stylua .", Spares: "stylua --check .",
	},
	{
		Command: "terraform|tofu fmt", Does: Rewrites, Path: Place{Operand: Every, Default: "."},
		Unless: "-check -write=false", Names: "*.tf *.tfvars",
		Fires: "terraform fmt", Spares: "terraform fmt -check",
	},
	{
		Command: "sqlfluff fix|format", Does: Rewrites, Path: Place{Operand: Every}, Valued: "-d --dialect", Names: "*.sql",
		Fires: "sqlfluff fix db", Spares: "sqlfluff lint db",
	},
}

package programs

var versionControl = []Row{
	{
		Command: "hg|sl|chg purge|clean", Does: Cleans, Path: Place{Operand: Every, Default: "."}, Unless: "-p --print",
		Names: "-I --include", Keeps: "-X --exclude", Chdir: "-R --repository --cwd",
		Fires: "hg purge --all", Spares: "hg purge --all --print", Checked: true,
	},
	{
		Command: "hg|sl|chg revert", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "-C|--no-backup",
		Unless: "-n --dry-run", Valued: "-r --rev -d --date", Chdir: "-R --repository --cwd",
		Fires: "hg revert --all --no-backup", Spares: "hg revert --all",
	},
	{
		Command: "hg|sl|chg update|up|checkout|co|goto", Does: Rewrites, Path: Place{Default: "."}, When: "-C|--clean",
		Chdir: "-R --repository --cwd",
		Fires: "hg update --clean", Spares: "hg update",
	},
	{
		Command: "hg|sl|chg remove|rm", Does: Removes, Path: Place{Operand: Every}, When: "-f|--force",
		Unless: "-A --after -n --dry-run", Chdir: "-R --repository --cwd",
		Fires: "hg remove -f docs", Spares: "hg forget docs",
	},
	{
		Command: "hg|sl|chg status|st", Does: ListsFiles, Path: Place{Operand: Every, Default: "."}, Valued: "--rev -I -X",
		Fires: "hg status -un", Spares: "hg status --help",
	},
	{
		Command: "svn cleanup", Does: Cleans, Path: Place{Operand: Every, Default: "."},
		When:  "--remove-unversioned|--remove-ignored",
		Fires: "svn cleanup --remove-unversioned", Spares: "svn cleanup", Checked: true,
	},
	{
		Command: "svn revert", Does: Rewrites, Path: Place{Operand: Every}, Valued: "--depth --changelist --targets",
		Fires: "svn revert -R .", Spares: "svn status",
	},
	{
		Command: "svn delete|del|remove|rm", Does: Removes, Path: Place{Operand: Every}, When: "--force",
		Unless: "--keep-local", Valued: "-m --message",
		Fires: "svn delete --force docs", Spares: "svn delete --force --keep-local docs",
	},
	{
		Command: "svn export", Does: Fills, Path: Place{Operand: Second}, When: "--force", Valued: "-r --revision",
		Fires: "svn export --force ^/trunk docs", Spares: "svn export ^/trunk docs",
	},
	{
		Command: "svn-clean", Does: Cleans, Path: Place{Operand: Every, Default: "."}, Unless: "-p --print",
		Valued: "-e --exclude",
		Fires:  "svn-clean", Spares: "svn-clean --print", Checked: true,
	},
	{
		Command: "fossil clean", Does: Cleans, Path: Place{Operand: Every, Default: "."}, When: "-f|--force|-x|--verily",
		Unless: "-n --dry-run --dirsonly", Valued: "--ignore --keep --clean",
		Fires: "fossil clean --force", Spares: "fossil clean --force --dry-run",
	},
	{
		Command: "fossil revert", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, Valued: "-r --revision",
		Fires: "fossil revert", Spares: "fossil changes",
	},
	{
		Command: "bzr|brz clean-tree", Does: Cleans, Path: Place{Option: "-d|--directory", Default: "."}, When: "--force",
		Unless: "--dry-run",
		Fires:  "brz clean-tree --force", Spares: "brz clean-tree --force --dry-run",
	},
	{
		Command: "bzr|brz revert", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "--no-backup",
		Valued: "-r --revision",
		Fires:  "brz revert --no-backup", Spares: "brz revert",
	},
	{
		Command: "darcs revert", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "-a|--all",
		Fires: "darcs revert --all", Spares: "darcs whatsnew",
	},
	{
		Command: "darcs clean", Does: Cleans, Path: Place{Operand: Every, Default: "."}, When: "-a|--all",
		Fires: "darcs clean --all", Spares: "darcs whatsnew",
	},
	{
		Command: "p4 clean", Does: Cleans, Path: Place{Operand: Every, Default: "."}, Unless: "-n",
		Fires: "p4 clean docs/...", Spares: "p4 clean -n",
	},
	{
		Command: "p4 clean", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, Unless: "-n",
		Fires: "p4 clean", Spares: "p4 clean -n",
	},
	{
		Command: "p4 reconcile|rec", Does: Cleans, Path: Place{Operand: Every, Default: "."}, When: "-w", Unless: "-n", Valued: "-c",
		Fires: "p4 reconcile -w docs/...", Spares: "p4 reconcile docs/...",
	},
	{
		Command: "p4 reconcile|rec", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "-w", Unless: "-n", Valued: "-c",
		Fires: "p4 reconcile -w", Spares: "p4 reconcile",
	},
	{
		Command: "p4 revert", Does: Rewrites, Path: Place{Operand: Every}, Unless: "-n -k -a", Valued: "-c",
		Fires: "p4 revert ./...", Spares: "p4 revert -n ./...",
	},
	{
		Command: "cvs update|up", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "-C", Valued: "-r -D -j",
		Fires: "cvs update -C", Spares: "cvs update",
	},
	{
		Command: "dvc checkout|pull", Does: Rewrites, Path: Place{Default: "."}, When: "-f|--force",
		Fires: "dvc checkout --force", Spares: "dvc checkout",
	},
	{
		Command: "dvc destroy", Does: Removes, Path: Place{Default: ".dvc"}, When: "-f|--force",
		Fires: "dvc destroy --force", Spares: "dvc status",
	},
	{
		Command: "dvc cache dir", Does: PrintsPath, Path: Place{Default: ".dvc/cache"},
		Fires: "dvc cache dir", Spares: "dvc root",
	},
	{
		Command: "gh release download", Does: Fills, Path: Place{Option: "-D|--dir", Default: "."}, When: "--clobber",
		Fires: "gh release download v1 --clobber", Spares: "gh release download v1",
	},
	{
		Command: "chezmoi apply|update", Does: Fills, Path: Place{Operand: Every, Default: "~"}, When: "--force",
		Unless: "-n --dry-run",
		Fires:  "chezmoi apply --force", Spares: "chezmoi apply --force --dry-run",
	},
}

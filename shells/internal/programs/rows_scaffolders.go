package programs

var scaffolders = []Row{
	{
		Command: "create-vite|cva", Does: Empties, Path: Place{Operand: First}, When: "--overwrite",
		Unless: "-h --overwrite=ignore --overwrite=no", Valued: "-t --template", Keeps: ".git",
		Fires: "create-vite . --template react --overwrite", Spares: "create-vite . --template react", Checked: true,
	},
	{
		Command: "create-vue", Does: Empties, Path: Place{Operand: First}, When: "--force", Keeps: ".git",
		Fires: "create-vue . --ts --force", Spares: "create-vue . --ts",
	},
	{
		Command: "vue create", Does: Removes, Path: Place{Operand: First}, When: "-f|--force", Unless: "--merge",
		Valued: "-p --preset -i --inlinePreset -m --packageManager -r --registry -g --git",
		Fires:  "vue create -d shop --force", Spares: "vue create -d shop --merge", Checked: true,
	},
	{
		Command: "create-tauri-app", Does: Empties, Path: Place{Operand: First}, When: "-f|--force",
		Valued: "-t --template -m --manager --identifier --tauri-version", Keeps: ".git",
		Fires: "create-tauri-app . -y --force", Spares: "create-tauri-app . -y",
	},
	{
		Command: "create-vite-extra", Does: Empties, Path: Place{Operand: First}, When: "--overwrite",
		Valued: "-t --template", Keeps: ".git",
		Fires: "create-vite-extra . --overwrite", Spares: "create-vite-extra .",
	},
	{
		Command: "create-tsrouter-app|create-start", Does: Fills, Path: Place{Operand: First}, When: "-f|--force",
		Valued: "--template --framework --package-manager --add-ons",
		Fires:  "create-tsrouter-app shop --force", Spares: "create-tsrouter-app shop",
	},
	{
		Command: "create-nuxt-app", Does: Fills, Path: Place{Operand: First, Default: "."}, When: "--overwrite-dir",
		Valued: "--answers",
		Fires:  "create-nuxt-app --overwrite-dir .", Spares: "create-nuxt-app .", Checked: true,
	},
	{
		Command: "create-nuxt", Does: Fills, Path: Place{Operand: First}, When: "-f|--force",
		Valued: "-t --template --packageManager",
		Fires:  "create-nuxt . --force", Spares: "create-nuxt .",
	},
	{
		Command: "nuxi|nuxt init", Does: Fills, Path: Place{Operand: First}, When: "-f|--force",
		Valued: "-t --template --packageManager",
		Fires:  "nuxi init . --force", Spares: "nuxi init .",
	},
	{
		Command: "create-remix|create-react-router", Does: Fills, Path: Place{Operand: First}, When: "--overwrite",
		Valued: "--template --package-manager",
		Fires:  "create-remix . --overwrite", Spares: "create-remix .", Checked: true,
	},
	{
		Command: "create-rsbuild|create-rspack|create-rslib", Does: Fills, Path: Place{Option: "-d|--dir", Operand: First},
		When: "--override", Valued: "-t --template --tools",
		Fires: "create-rsbuild --dir . --override", Spares: "create-rsbuild --dir .",
	},
	{
		Command: "create-electron-app", Does: Fills, Path: Place{Operand: First, Default: "."}, When: "-f|--force",
		Valued: "-t --template",
		Fires:  "create-electron-app . --force", Spares: "create-electron-app .",
	},
	// Any other scaffolder that is forced is taken to write over the folder, though it may empty it.
	{
		Command: "create-*", Does: Fills, Path: Place{Operand: First}, When: "-f|--force|--overwrite", Valued: "-t --template",
		Fires: "create-shop . --force", Spares: "create-shop .",
	},
	{
		Command: "sv create", Does: Fills, Path: Place{Operand: First, Default: "."}, When: "--no-dir-check",
		Valued: "--template --types --install",
		Fires:  "sv create . --no-dir-check", Spares: "sv create .",
	},
	{
		Command: "ng new|n", Does: Fills, Path: Place{Option: "--directory", Operand: First}, When: "-f|--force",
		Unless: "-d --dry-run", Valued: "--style --prefix",
		Fires: "ng new shop --directory . --force", Spares: "ng new shop --force --dry-run",
	},
	{
		Command: "ng build|b", Does: Removes, Path: Place{Option: "--output-path"},
		Unless: "--delete-output-path=false --no-delete-output-path",
		Fires:  "ng build --output-path ../site", Spares: "ng build --output-path ../site --delete-output-path=false",
		Checked: true,
	},
	{
		Command: "degit|tiged", Does: Fills, Path: Place{Operand: Second, Default: "."}, When: "-f|--force",
		Fires: "degit acme/starter . --force", Spares: "degit acme/starter .",
	},
	{
		Command: "giget", Does: Removes, Path: Place{Option: "--dir", Operand: Second}, When: "--force-clean",
		Valued: "--auth --cwd",
		Fires:  "giget gh:acme/starter site --force-clean", Spares: "giget gh:acme/starter site",
	},
	{
		Command: "giget", Does: Fills, Path: Place{Option: "--dir", Operand: Second}, When: "--force", Valued: "--auth --cwd",
		Fires: "giget gh:acme/starter site --force", Spares: "giget gh:acme/starter site",
	},
	{
		Command: "express|express-generator", Does: Fills, Path: Place{Operand: First, Default: "."}, When: "-f|--force",
		Valued: "-v --view -c --css",
		Fires:  "express --force .", Spares: "express .",
	},
	{
		Command: "yo", Does: Fills, Path: Place{Default: "."}, When: "--force",
		Fires: "yo webapp --force", Spares: "yo webapp",
	},
	{
		Command: "shadcn|shadcn-ui add", Does: Fills, Path: Place{Option: "-p|--path", Default: "components src/components"},
		When: "-o|--overwrite", Chdir: "-c --cwd",
		Fires: "shadcn add button --overwrite", Spares: "shadcn add button",
	},
}

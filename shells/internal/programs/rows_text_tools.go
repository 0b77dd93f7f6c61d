package programs

var textTools = []Row{
	{
		Command: "sort|gsort|shuf|iconv", Does: Writes, Path: Place{Option: "-o|--output"}, Valued: "-k -t -T -S -f",
		Fires: "sort -o a.txt a.txt", Spares: "sort a.txt", Checked: true,
	},
	{
		Command: "uniq|xxd", Does: Writes, Path: Place{Operand: Second}, Valued: "-f -s -w -c -l -g -o -n",
		Fires: "uniq a.txt b.txt", Spares: "uniq a.txt", Checked: true,
	},
	{
		Command: "sponge", Does: Writes, Path: Place{Operand: First}, Unless: "-a",
		Fires: "sponge a.txt", Spares: "sponge -a a.txt",
	},
	{
		Command: "fallocate", Does: Rewrites, Path: Place{Operand: First},
		When: "-p|-z|-c|--punch-hole|--zero-range|--collapse-range", Valued: "-l --length -o --offset",
		Fires: "fallocate -z -l 1M a.bin", Spares: "fallocate -l 1M a.bin", Checked: true,
	},
	{
		Command: "gawk|awk", Does: Rewrites, Path: Place{Operand: AllButFirst}, When: "-i=inplace|--include=inplace",
		Valued: "-i --include -F -v",
		Fires:  "gawk -i inplace NR>1 a.txt", Spares: "gawk NR>1 a.txt",
	},
	{
		Command: "ed|ex|red", Does: Rewrites, Path: Place{Operand: Every}, Valued: "-p -c --cmd",
		Fires: "ed -s a.txt", Spares: "ed --version", Checked: true,
	},
	{
		Command: "vi|vim|nvim", Does: Rewrites, Path: Place{Operand: Every}, When: "-c|-e|-E|-s|-S|--headless",
		Valued: "-c --cmd -S -u",
		Fires:  "vim -es -c wq a.txt", Spares: "vim a.txt", Checked: true,
	},
	{
		Command: "yq|xq|tomlq", Does: Rewrites, Path: Place{Operand: Every}, When: "-i|--inplace|--in-place",
		Valued: "-o -p -I",
		Fires:  "yq -i .port=80 a.yaml", Spares: "yq .port a.yaml",
	},
	{
		Command: "dasel put|delete", Does: Rewrites, Path: Place{Option: "-f|--file"}, Unless: "-o --out",
		Fires: "dasel put -f a.json -v 80 port", Spares: "dasel -f a.json port",
	},
	{
		Command: "mlr", Does: Rewrites, Path: Place{Operand: Every}, When: "-I",
		Fires: "mlr -I --csv sort -f name a.csv", Spares: "mlr --csv sort -f name a.csv",
	},
	{
		Command: "xmlstarlet|xml ed|edit", Does: Rewrites, Path: Place{Operand: Last}, When: "-L|--inplace",
		Fires: "xmlstarlet ed -L -d //old a.xml", Spares: "xmlstarlet ed -d //old a.xml",
	},
	{
		Command: "xmllint|xsltproc", Does: Writes, Path: Place{Option: "-o|--output"},
		Fires: "xmllint --format a.xml --output a.xml", Spares: "xmllint --format a.xml",
	},
	{
		Command: "tidy", Does: Writes, Path: Place{Option: "-o|-output|--output-file"},
		Fires: "tidy -output b.html a.html", Spares: "tidy a.html",
	},
	{
		Command: "tidy", Does: Writes, Path: Place{Option: "-f|-file|--error-file"},
		Fires: "tidy -f errors.txt a.html", Spares: "tidy -q a.html",
	},
	{
		Command: "tidy", Does: Rewrites, Path: Place{Operand: Every}, When: "-m|-modify|-im|-mi|-qm|-mq|-miq|-imq|--write-back=yes",
		Valued: "-o -output -f -file -config -w -wrap --write-back",
		Fires:  "tidy -q -modify a.html", Spares: "tidy -q a.html",
	},
	{
		Command: "sd", Does: Rewrites, Path: Place{Operand: AllButFirst}, Unless: "-p --preview", Valued: "-f --flags -n",
		Fires: "sd old new a.txt", Spares: "sd -p old new a.txt",
	},
	{
		Command: "ast-grep|sg", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "-U|--update-all",
		Valued: "-p --pattern -r --rewrite -l --lang -c --config",
		Fires:  "ast-grep -p old -r new -U src", Spares: "ast-grep -p old -r new src",
	},
	{
		Command: "fastmod|codemod", Does: Rewrites, Path: Place{Option: "-d|--dir", Default: "."}, When: "--accept-all",
		Fires: "fastmod --accept-all old new", Spares: "fastmod old new",
	},
	{
		Command: "semgrep", Does: Rewrites, Path: Place{Default: "."}, When: "-a|--autofix", Unless: "--dryrun",
		Fires: "semgrep --autofix", Spares: "semgrep --autofix --dryrun",
	},
	{
		Command: "codespell|typos", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "-w|--write-changes",
		Valued: "-L -S -I --config",
		Fires:  "codespell -w docs", Spares: "codespell docs",
	},
	{
		Command: "dos2unix|unix2dos|mac2unix", Does: Rewrites, Path: Place{Operand: Every}, Unless: "-i --info -O --to-stdout",
		Fires: "dos2unix a.txt", Spares: "dos2unix -i a.txt",
	},
	{
		Command: "recode", Does: Rewrites, Path: Place{Operand: AllButFirst},
		Fires: "recode latin1..utf8 a.txt", Spares: "recode latin1..utf8",
	},
	{
		Command: "clang-format", Does: Rewrites, Path: Place{Operand: Every}, When: "-i", Unless: "-n --dry-run",
		Valued: "-style",
		Fires:  "clang-format -i a.c", Spares: "clang-format a.c",
	},
}

package programs

const pythonNames = "*.py *.pyi *.ipynb"

var python = []Row{
	{
		Command: "venv|virtualenv", Does: Empties, Path: Place{Operand: Every}, When: "--clear",
		Valued: "-p --python --prompt",
		Fires:  "virtualenv --clear env", Spares: "virtualenv env", Checked: true,
	},
	{
		Command: "uv venv", Does: Removes, Path: Place{Operand: First}, When: "-c|--clear", Unless: "--allow-existing",
		Valued: "-p --python --prompt --project --link-mode", Chdir: "--directory",
		Fires: "uv venv --clear env", Spares: "uv venv env", Checked: true,
	},
	{
		Command: "uv build", Does: Removes, Path: Place{Option: "-o|--out-dir"}, When: "--clear",
		Fires: "uv build -o ../wheels --clear", Spares: "uv build -o ../wheels",
	},
	{
		Command: "uv cache clean", Does: Removes, Path: Place{Option: "--cache-dir", Variable: "UV_CACHE_DIR"},
		Fires: "uv cache clean --cache-dir ../cache", Spares: "uv cache prune --cache-dir ../cache",
	},
	{
		Command: "uv cache|python|tool dir", Does: PrintsCache, Unless: "--bin",
		Fires: "uv cache dir", Spares: "uv tool dir --bin",
	},
	{
		Command: "uv", Does: Writes, Path: Place{Option: "-o|--output-file"}, When: "compile|export",
		Fires: "uv pip compile in.txt -o requirements.txt", Spares: "uv pip compile in.txt",
	},
	{
		Command: "pip|pip3 cache dir", Does: PrintsCache,
		Fires: "pip cache dir", Spares: "pip cache info", Checked: true,
	},
	{
		Command: "pip|pip3 install", Does: Fills, Path: Place{Option: "-t|--target"}, When: "-U|--upgrade",
		Unless: "--dry-run",
		Fires:  "pip install -U -t lib requests", Spares: "pip install -t lib requests", Checked: true,
	},
	{
		Command: "pip-compile|pip-tools", Does: Writes, Path: Place{Option: "-o|--output-file"}, Unless: "-n --dry-run",
		Fires: "pip-compile -o requirements.txt", Spares: "pip-compile -o requirements.txt --dry-run",
	},
	{
		Command: "poetry env info", Does: PrintsCache, When: "-p|--path",
		Fires: "poetry env info --path", Spares: "poetry env info",
	},
	{
		Command: "poetry env list", Does: PrintsCache, When: "--full-path",
		Fires: "poetry env list --full-path", Spares: "poetry env list",
	},
	{
		Command: "poetry config", Does: PrintsCache, When: "cache-dir|virtualenvs.path",
		Fires: "poetry config cache-dir", Spares: "poetry config data-dir",
	},
	{
		Command: "poetry build", Does: Removes, Path: Place{Option: "-o|--output"}, When: "--clean",
		Fires: "poetry build -o ../wheels --clean", Spares: "poetry build -o ../wheels",
	},
	{
		Command: "poetry export", Does: Writes, Path: Place{Option: "-o|--output"},
		Fires: "poetry export -o requirements.txt", Spares: "poetry export",
	},
	{
		Command: "pipenv", Does: PrintsCache, When: "--venv",
		Fires: "pipenv --venv", Spares: "pipenv --where",
	},
	{
		Command: "pdm build", Does: Removes, Path: Place{Option: "-d|--dest"}, Unless: "--no-clean",
		Fires: "pdm build -d ../wheels", Spares: "pdm build -d ../wheels --no-clean",
	},
	{
		Command: "pdm config cache_dir", Does: PrintsCache,
		Fires: "pdm config cache_dir", Spares: "pdm config log_dir",
	},
	{
		Command: "pdm venv", Does: PrintsCache, When: "--path",
		Fires: "pdm venv --path in-project", Spares: "pdm venv list",
	},
	{
		Command: "pipx environment", Does: PrintsCache, When: "-V=PIPX_VENV_CACHEDIR|--value=PIPX_VENV_CACHEDIR",
		Valued: "-V --value",
		Fires:  "pipx environment --value PIPX_VENV_CACHEDIR", Spares: "pipx environment --value PIPX_HOME",
	},
	{
		Command: "hatch env find", Does: PrintsCache,
		Fires: "hatch env find", Spares: "hatch env show",
	},
	{
		Command: "conda|mamba|micromamba create", Does: Removes, Path: Place{Option: "-p|--prefix"}, When: "-y|--yes|--force",
		Unless: "-d --dry-run",
		Fires:  "conda create -y -p ../env python", Spares: "conda create -y -p ../env --dry-run",
	},
	{
		Command: "conda|mamba|micromamba remove|uninstall", Does: Removes, Path: Place{Option: "-p|--prefix"}, When: "--all",
		Unless: "-d --dry-run",
		Fires:  "conda remove -p ../env --all", Spares: "conda remove -p ../env numpy",
	},
	{
		Command: "conda|mamba|micromamba info", Does: PrintsCache, When: "--base",
		Fires: "conda info --base", Spares: "conda info",
	},
	{
		Command: "conda|mamba|micromamba env remove", Does: Removes, Path: Place{Option: "-p|--prefix"},
		Unless: "-d --dry-run",
		Fires:  "conda env remove -p ../env", Spares: "conda env remove -n old",
	},
	{
		Command: "pytest|py.test", Does: Removes, Path: Place{Option: "--basetemp"}, Unless: "--co --collect-only",
		Fires: "pytest --basetemp=../scratch", Spares: "pytest -q", Checked: true,
	},
	{
		Command: "pyinstaller", Does: Fills, Path: Place{Option: "--distpath"}, When: "-y|--noconfirm",
		Fires: "pyinstaller -y --distpath ../out a.py", Spares: "pyinstaller --distpath ../out a.py",
	},
	{
		Command: "sam build", Does: Removes, Path: Place{Option: "-b|--build-dir"},
		Fires: "sam build -c -b ../out", Spares: "sam build",
	},
	{
		Command: "openapi-python-client generate", Does: Fills, Path: Place{Option: "--output-path"}, When: "--overwrite",
		Fires:  "openapi-python-client generate --output-path api --overwrite",
		Spares: "openapi-python-client generate --output-path api",
	},
	{
		Command: "cookiecutter", Does: Fills, Path: Place{Option: "-o|--output-dir", Default: "."},
		When: "-f|--overwrite-if-exists", Unless: "-s --skip-if-file-exists",
		Fires: "cookiecutter -f gh:acme/lib", Spares: "cookiecutter gh:acme/lib",
	},
	{
		Command: "copier copy|recopy", Does: Fills, Path: Place{Operand: Last, Default: "."},
		When: "-w|--overwrite|-f|--force", Unless: "-n --pretend", Valued: "-d --data -r --vcs-ref",
		Fires: "copier copy -f gh:acme/lib .", Spares: "copier copy -f -n gh:acme/lib .",
	},
	{
		Command: "black|isort|pyink", Does: Rewrites, Path: Place{Operand: Every}, Unless: "--check --check-only --diff -c",
		Valued: "-l --line-length -t --target-version --config --exclude --profile", Names: pythonNames,
		Fires: "black .", Spares: "black --check .",
	},
	{
		Command: "ruff format", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, Unless: "--check --diff",
		Valued: "--config --line-length --exclude", Names: pythonNames,
		Fires: "ruff format", Spares: "ruff format --check",
	},
	{
		Command: "ruff", Does: Rewrites, Path: Place{Operand: Every, Default: "."}, When: "--fix|--fix-only", Unless: "--diff",
		Valued: "--config --select --ignore --exclude", Names: pythonNames,
		Fires: "ruff --fix src", Spares: "ruff src",
	},
	{
		Command: "autopep8|yapf|autoflake|docformatter", Does: Rewrites, Path: Place{Operand: Every}, When: "-i|--in-place",
		Valued: "--style --max-line-length", Names: pythonNames,
		Fires: "autopep8 -i a.py", Spares: "autopep8 a.py",
	},
	{
		Command: "pyupgrade|nbstripout", Does: Rewrites, Path: Place{Operand: Every}, Unless: "--dry-run --verify -t",
		Fires: "nbstripout a.ipynb", Spares: "nbstripout --dry-run a.ipynb",
	},
	{
		Command: "2to3", Does: Rewrites, Path: Place{Operand: Every}, When: "-w|--write", Valued: "-f --fix -x --nofix",
		Names: pythonNames,
		Fires: "2to3 -w a.py", Spares: "2to3 a.py",
	},
	{
		Command: "jupyter nbconvert", Does: Rewrites, Path: Place{Operand: Every}, When: "--inplace|--clear-output",
		Valued: "--to",
		Fires:  "jupyter nbconvert --clear-output a.ipynb", Spares: "jupyter nbconvert --to html a.ipynb",
	},
	{
		Command: "papermill", Does: Writes, Path: Place{Operand: Second}, Valued: "-k --kernel -f",
		Fires: "papermill a.ipynb b.ipynb", Spares: "papermill a.ipynb",
	},
	{
		Command: "json.tool", Does: Writes, Path: Place{Operand: Second}, Valued: "--indent",
		Fires: "json.tool a.json b.json", Spares: "json.tool a.json",
	},
}

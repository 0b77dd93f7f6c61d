package languages

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// libraryAction is what a function of Python, Node, Ruby, Perl or .NET does. It returns nil if its result is not known.
type libraryAction func(x *eval.Expansion, a Arguments) sym.Value

// LibraryName gives a library's name the one spelling that the tables use.
func LibraryName(name string) string {
	name = strings.ToLower(name)
	for _, alias := range [...][2]string{
		{"node:", ""}, {"system.", ""}, {"globalthis.", ""},
		{"fs/promises", "fs"}, {"fs.promises", "fs"}, {"fs-extra", "fs"}, {"graceful-fs", "fs"},
		{"fse.", "fs."}, {"path.posix", "path"}, {"path.win32", "path"},
		{"posixpath", "os.path"}, {"ntpath", "os.path"}, {"pathlib.", ""},
		{"kernel.", ""}, {"core.", ""}, {"file.path.", ""}, {"file.spec.functions.", ""}, {"file.spec.", ""}, {"file.basename.", ""},
		{"file.temp.", ""}, {"file.copy.", "fileutils."}, {"cwd.", ""},
	} {
		if rest, found := strings.CutPrefix(name, alias[0]); found {
			name = alias[1] + rest
		}
	}
	return strings.Replace(name, ".default", "", 1)
}

// library calls a function by its dotted name. It returns nil for one that it does not know.
func library(x *eval.Expansion, name string, a Arguments) sym.Value {
	name = LibraryName(name)
	if x.Dialect == shells.PowerShell && strings.HasPrefix(name, "collections.") && strings.HasSuffix(name, ".new") {
		return sym.Value{nil}
	}
	for _, table := range [...]func(string) libraryAction{
		deletingFunctions, writingFunctions, fileFunctions, pathFunctions, processFunctions, plainFunctions, iteratorFunctions,
		frameworkFunctions, taskFunctions, printingFunctions, consoleFunctions, fieldFunctions, pythonOptionFunctions, nodeOptionFunctions,
	} {
		action := table(name)
		if action == nil && x.Dialect == shells.Ruby && !strings.Contains(name, ".") {
			action = table("fileutils." + name)
		} else if action == nil && x.Dialect == shells.JavaScript {
			action = table(strings.TrimSuffix(name, "sync"))
		}
		if action != nil {
			return action(x, a)
		}
	}
	if x.Dialect == shells.Ruby && len(a.At) == 0 && len(a.Named.Keys) == 0 {
		if v := Global(x.Evaluator, x.State, name); !v[0].First().Flagged(sym.Symbol) {
			return v
		}
	}
	return nil
}

func fileFunctions(name string) libraryAction {
	switch name {
	case "os.mkdir", "os.makedirs", "fs.mkdir", "fs.ensuredir", "mkdir", "make_path", "mkpath", "dir.mkdir",
		"fileutils.mkdir_p", "io.directory.createdirectory":
		return makeFolders
	case "os.chdir", "process.chdir", "deno.chdir", "chdir", "dir.chdir", "fileutils.cd",
		"io.directory.setcurrentdirectory":
		return changeDirectory
	case "tempfile.mkdtemp", "tempfile.temporarydirectory", "mkdtemp", "dir.mktmpdir", "tempdir", "newdir",
		"deno.maketempdir", "io.directory.createtempsubdirectory", "tempfile.namedtemporaryfile", "tempfile.mktemp",
		"io.path.gettempfilename":
		return newTemp
	case "tempfile.mkstemp":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return sym.ArrayOf(sym.List{nil, newTemp(x, a)[0].First()})
		}
	case "fs.mkdtemp":
		return newTempAfter
	case "os.listdir", "os.scandir", "fs.readdir", "deno.readdir", "dir.children", "dir.entries", "dir.each_child",
		"dir.foreach", "readdir", "find.find", "io.directory.getfiles", "io.directory.enumeratefiles",
		"io.directory.getdirectories", "io.directory.enumeratedirectories", "io.directory.getfilesystementries":
		return listing(name[strings.LastIndexByte(name, '.')+1:])
	case "file.find.find", "file.find.finddepth", "finddepth", "find":
		return perlFind
	case "os.walk":
		return walkFolder
	case "glob", "glob.glob", "glob.iglob", "glob.sync", "fs.glob", "fast-glob.sync", "dir.glob", "bsd_glob":
		return globPaths
	case "os.path.isdir", "file.directory?", "-d":
		return kindTest(paths.Dir)
	case "os.path.isfile", "file.file?", "-f":
		return kindTest(paths.File)
	case "os.path.islink", "file.symlink?", "-l":
		return kindTest(paths.Link)
	}
	return nil
}

func pathFunctions(name string) libraryAction {
	switch name {
	case "os.path.join", "path", "purepath", "posixpath", "windowspath", "pathname", "pathname.new", "io.path.combine":
		return joinRestarting
	case "path.join", "file.join", "catfile", "catdir", "io.path.join":
		return joinNames
	case "path.resolve":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return absolutePath(x, Arguments{At: []sym.Value{joinRestarting(x, a)}})
		}
	case "os.path.abspath", "io.path.getfullpath", "rel2abs", "file.expand_path", "file.absolute_path",
		"io.directoryinfo.new", "io.fileinfo.new":
		return absolutePath
	case "os.path.realpath", "fs.realpath", "file.realpath", "abs_path", "realpath":
		return resolvedPath
	case "os.path.expanduser":
		return expandUser
	case "os.path.expandvars", "environment.expandenvironmentvariables":
		return expandVariables
	case "os.path.dirname", "path.dirname", "file.dirname", "dirname", "io.path.getdirectoryname", "io.directory.getparent":
		return func(x *eval.Expansion, a Arguments) sym.Value { return a.get(0, "").Each(x.DirName) }
	case "os.path.basename", "path.basename", "file.basename", "basename", "io.path.getfilename":
		return func(x *eval.Expansion, a Arguments) sym.Value { return a.get(0, "").Each(x.LastName) }
	case "io.path.getfilenamewithoutextension":
		return func(x *eval.Expansion, a Arguments) sym.Value { return Member(x, a.get(0, "").OrNone(), "stem") }
	case "path.extname", "file.extname", "io.path.getextension":
		return func(x *eval.Expansion, a Arguments) sym.Value { return Member(x, a.get(0, "").OrNone(), "extension") }
	case "io.path.changeextension":
		return changeExtension
	case "os.path.split":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return a.get(0, "").Each(func(t sym.Text) sym.Text { return sym.Box(&sym.Array{Items: sym.List{x.DirName(t), x.LastName(t)}}) })
		}
	case "os.path.splitext":
		return func(_ *eval.Expansion, a Arguments) sym.Value {
			return a.get(0, "").Each(func(t sym.Text) sym.Text {
				stem, extension := track.SplitExtension(t)
				return sym.Box(&sym.Array{Items: sym.List{stem, extension}})
			})
		}
	case "path.home", "os.homedir", "dir.home", "file.homedir.my_home":
		return func(x *eval.Expansion, _ Arguments) sym.Value { return x.Home(x.State) }
	case "path.cwd", "os.getcwd", "process.cwd", "deno.cwd", "dir.pwd", "dir.getwd", "pathname.pwd", "fileutils.pwd",
		"getcwd", "cwd", "io.directory.getcurrentdirectory":
		return func(x *eval.Expansion, _ Arguments) sym.Value { return sym.Alternatives(x.State.Cwd) }
	case "tempfile.gettempdir", "os.tmpdir", "dir.tmpdir", "tmpdir":
		return func(x *eval.Expansion, _ Arguments) sym.Value { return sym.One(x.TempFolder(x.State)) }
	case "site.getusersitepackages", "site.getsitepackages":
		return func(x *eval.Expansion, _ Arguments) sym.Value {
			if name == "site.getsitepackages" {
				return sym.ArrayOf(sym.List{filetools.CacheOf(x.Evaluator, x.State, "Python")})
			}
			return sym.One(filetools.CacheOf(x.Evaluator, x.State, "Python"))
		}
	case "io.path.gettemppath":
		return func(x *eval.Expansion, _ Arguments) sym.Value {
			return sym.One(sym.Concat(x.TempFolder(x.State), sym.Plain("/")))
		}
	case "environment.getfolderpath":
		return specialFolder
	}
	return nil
}

func processFunctions(name string) libraryAction {
	switch name {
	case "os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "child_process.exec",
		"execsync", "shelljs.exec", "readpipe", "zx.$", "bun.$", "$":
		return startShell
	case "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.popen",
		"child_process.spawn", "child_process.execfile", "spawnsync", "execfilesync", "bun.spawn", "execa",
		"execa.execa", "diagnostics.process.start":
		return startProgram
	case "system", "exec", "spawn", "fileutils.sh", "io.popen", "open3.capture2", "open3.capture3", "open3.popen3",
		"process.spawn":
		return startWords
	case "eval":
		return evaluateText
	case "atexit.register":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return callValue(x, a.get(0, ""), Arguments{a.At[min(1, len(a.At)):], a.Named}).OrNone()
		}
	case "sys.exit", "exit", "quit", "os._exit", "process.exit", "deno.exit", "abort", "die", "raise", "croak":
		return func(x *eval.Expansion, _ Arguments) sym.Value {
			x.Exit(flow.Either(x.State))
			x.State = nil
			return sym.Value{nil}
		}
	}
	return nil
}

// plainFunctions is the part of the table that only carries a path from one call to the next.
func plainFunctions(name string) libraryAction {
	switch name {
	case "require", "__import__", "import", "importlib.import_module":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return Global(x.Evaluator, x.State, a.get(0, "").Members().First().String())
		}
	case "os.getenv", "environment.getenvironmentvariable":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			if name, known := a.get(0, "key").Members().First().Known(); known && x.Dialect == shells.Python {
				return withDefault(x.Get(x.State, name), a.get(1, "default"))
			} else if known {
				return x.Get(x.State, name)
			}
			return nil
		}
	case "str", "string", "list", "tuple", "set", "sorted", "reversed", "sort", "reverse", "array.from", "array",
		"os.fspath", "os.path.normpath", "path.normalize", "fs.stat", "fs.lstat", "url.fileurltopath",
		"fileurltopath", "util.promisify", "promisify", "promise.all", "re.compile", "scriptblock.create":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			if name == "scriptblock.create" {
				return newScriptBlock(x, a.get(0, "").Members().First())
			}
			return a.get(0, "")
		}
	case "map", "filter", "grep":
		return mapOrFilter(name)
	case "enumerate":
		return func(_ *eval.Expansion, a Arguments) sym.Value {
			numbered := func(t sym.Text) sym.Text { return sym.Box(&sym.Array{Items: sym.List{sym.Number(), t}}) }
			return sym.ArrayOf(sym.Value{a.get(0, "").Texts()}.Each(numbered)[0])
		}
	case "object.values", "object.entries", "object.keys":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return listMethod(x, a.get(0, "").OrNone(), name[len("object."):], Arguments{})
		}
	case "fnmatch.fnmatch", "fnmatch":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return passes(x.Evaluator, a.get(0, "").OrNone(), track.TestAgainst("", a.get(1, "").Members().First().Globbed(), ""))
		}
	case "re.match", "re.search", "re.fullmatch":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return passes(x.Evaluator, a.get(1, "").OrNone(), testAgainstRegexp(a.get(0, "").Members().First()))
		}
	case "shlex.quote":
		return func(_ *eval.Expansion, a Arguments) sym.Value { return a.get(0, "").Each(track.Quoted) }
	case "shlex.split":
		return func(_ *eval.Expansion, a Arguments) sym.Value {
			return a.get(0, "").Each(func(t sym.Text) sym.Text { return sym.Box(&sym.Array{Items: eval.SplitLikeXargs(t)}) })
		}
	case "shift":
		return shiftArgument
	case "convert.frombase64string", "base64.b64decode":
		return fromBase64
	case "text.encoding.utf8.getstring", "text.encoding.ascii.getstring", "text.encoding.unicode.getstring":
		return func(_ *eval.Expansion, a Arguments) sym.Value {
			return a.get(0, "").Each(func(t sym.Text) sym.Text { return t.Replace("\x00", nil) })
		}
	case "time.time", "time", "os.getpid", "uuid.uuid4", "datetime.datetime.now", "date.now", "time.now",
		"math.random", "rand", "crypto.randomuuid", "securerandom.hex", "securerandom.uuid", "guid.newguid",
		"io.path.getrandomfilename":
		return func(*eval.Expansion, Arguments) sym.Value { return sym.One(sym.UniqueText("random")) }
	case "url", "url.url":
		return urlBeside
	case "int", "len", "range":
		return func(*eval.Expansion, Arguments) sym.Value { return sym.One(sym.Number()) }
	}
	return nil
}

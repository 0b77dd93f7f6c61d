package languages

import (
	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/sym"
)

func deletingFunctions(name string) libraryAction {
	switch name {
	case "shutil.rmtree", "rmtree", "remove_tree", "distutils.dir_util.remove_tree", "fs.remove",
		"fileutils.rm_rf", "fileutils.rm_r", "fileutils.rmtree", "fileutils.remove_dir", "fileutils.remove_entry", "fileutils.remove_entry_secure",
		"microsoft.visualbasic.fileio.filesystem.deletedirectory", "scripting.filesystemobject.deletefolder":
		return deleteTree
	case "rimraf", "rimraf.sync", "rimraf.rimraf", "rimraf.rimrafsync", "del.deletesync", "del.deleteasync", "del.sync":
		return deleteMatches
	case "fs.emptydir":
		return emptyFolder
	case "os.remove", "os.unlink", "unlink", "fs.unlink", "file.delete", "file.unlink", "io.file.delete",
		"fileutils.rm", "fileutils.rm_f", "fileutils.remove", "fileutils.remove_file", "fileutils.safe_unlink",
		"microsoft.visualbasic.fileio.filesystem.deletefile", "scripting.filesystemobject.deletefile":
		return deleteFile
	case "os.rmdir", "os.removedirs", "rmdir", "dir.rmdir", "dir.delete", "dir.unlink", "fileutils.rmdir":
		return deleteEmptyFolder
	case "fs.rm", "fs.rmdir", "rmsync", "deno.remove", "io.directory.delete":
		return deleteIfToldSo
	case "shutil.move", "os.rename", "os.renames", "os.replace", "fs.rename", "fs.move", "deno.rename", "rename", "file.rename",
		"fileutils.mv", "fileutils.move", "move", "mv", "io.directory.move", "io.file.move":
		return movePath
	case "send2trash", "send2trash.send2trash":
		return trashPath
	}
	return nil
}

// pathsToDelete returns the paths that a deleting function is given. Only in Perl and for File.delete are there several.
func pathsToDelete(x *eval.Expansion, a Arguments) (typed sym.List) {
	if a.option("noop dryRun").IsTrue() {
		return nil
	}
	args := []sym.Value{a.get(0, pathNames)}
	if x.Dialect == shells.Perl || x.Dialect == shells.Ruby {
		args = a.At
	}
	for _, arg := range args {
		for _, t := range arg.Texts() {
			isNoPerlFlag := x.Dialect != shells.Perl || !t.Is("0") && !t.Is("1")
			if !t.Is("True") && !t.Is("False") && isNoPerlFlag {
				typed = append(typed, fromProcessFolder(x, t))
			}
		}
	}
	return typed
}

func deleteAll(x *eval.Expansion, typed sym.List, effect shells.Effect) sym.Value {
	for _, t := range typed {
		x.State = filetools.Delete(x.Evaluator, x.State, t, effect)
	}
	return sym.One(sym.Boolean(true, true))
}

func deleteTree(x *eval.Expansion, a Arguments) sym.Value {
	return deleteAll(x, pathsToDelete(x, a), shells.Effect{Recursive: true})
}

func deleteFile(x *eval.Expansion, a Arguments) sym.Value {
	return deleteAll(x, pathsToDelete(x, a), shells.Effect{})
}

func deleteEmptyFolder(x *eval.Expansion, a Arguments) sym.Value {
	return deleteAll(x, pathsToDelete(x, a), shells.Effect{OnlyEmpty: true})
}

func deleteIfToldSo(x *eval.Expansion, a Arguments) sym.Value {
	recursive := a.option("recursive")
	options := a.get(1, "")
	mayBeTheFlag := x.Dialect == shells.PowerShell || options.Members().First().Has(sym.Hole)
	if recursive == nil && mayBeTheFlag {
		recursive = options
	}
	return deleteAll(x, pathsToDelete(x, a), shells.Effect{Recursive: recursive.MayBeTrue()})
}

func deleteMatches(x *eval.Expansion, a Arguments) sym.Value {
	return deleteAll(x, sym.Value{pathsToDelete(x, a)}.Each(sym.Text.Globbed)[0], shells.Effect{Recursive: true})
}

func emptyFolder(x *eval.Expansion, a Arguments) sym.Value {
	var contents sym.List
	for _, dir := range pathsToDelete(x, a) {
		contents = append(contents, x.SearchWithFullPaths(x.State, dir, *filters.Children(nil))...)
	}
	return deleteAll(x, contents, shells.Effect{Recursive: true})
}

func movePath(x *eval.Expansion, a Arguments) sym.Value {
	to := fromProcessFolder(x, a.get(1, "dst").OrUnknown("the new place").Members().First())
	// .NET's moves replace a file only when they are told to.
	replaces := x.Dialect != shells.PowerShell || len(a.At) > 2
	for _, from := range a.get(0, pathNames).Texts() {
		if !a.option("noop").IsTrue() {
			x.State = filetools.MoveInto(x.Evaluator, x.State, fromProcessFolder(x, from), to, replaces)
		}
	}
	return sym.One(to)
}

func trashPath(x *eval.Expansion, a Arguments) sym.Value {
	for _, t := range pathsToDelete(x, a) {
		x.Affect(x.State, t, shells.Effect{Kind: shells.Move, Recursive: true}, false)
	}
	return sym.Value{nil}
}

// writingMethod returns the action of a method that changes the file that its receiver names, or nil.
func writingMethod(x *eval.Expansion, first sym.Text, name string, a Arguments) libraryAction {
	// These names are common, so they count only on something that is known to be a path.
	isPath := len(first) > 1 || !first.Has(sym.Hole)
	switch name {
	case "unlink":
		return deleteFile
	case "rmdir":
		return deleteEmptyFolder
	case "rmtree":
		return deleteTree
	case "delete":
		deletesFile := isPath && (x.Dialect == shells.PowerShell || x.Dialect == shells.Ruby)
		if deletesFile {
			return deleteIfToldSo
		}
	case "rename", "replace", "moveto":
		if isPath && len(a.At) == 1 {
			return movePath
		}
	case "write_text", "write_bytes":
		return writeFile
	case "write", "binwrite":
		if x.Dialect == shells.Ruby && first.Lead() != "" {
			return writeFile
		}
	case "copyto":
		if isPath {
			return copyingFunctions("io.file.copy")
		}
	case "open":
		if isPath {
			return openFile
		}
	}
	return nil
}

package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// mayWrite reports whether code names a way of writing a file or reaching a database, beside those that inline.MayAct knows.
func mayWrite(code string) bool {
	const words = "copy Copy cp install link ln_ save Save .to_ dump extract unpack archive ZipFile Write File.new urlretrieve " +
		"download inplace logging outputFile outputJson toFile query connect FLUSH .run( .raw( sql drop flush delete Delete destroy .del( .sync( " +
		"call_command execute_from Rake DatabaseTasks DatabaseCleaner Command.invoke"
	for word := range strings.SplitSeq(words, " ") {
		if strings.Contains(code, word) {
			return true
		}
	}
	return false
}

func writingFunctions(name string) libraryAction {
	switch name {
	case "open", "io.open", "file.open", "file.new", "codecs.open", "gzip.open", "bz2.open", "lzma.open", "aiofiles.open", "h5py.file",
		"csv.open", "wave.open", "fs.open", "io.file.new":
		return openFile
	case "os.open", "sysopen":
		return openWithFlags
	case "zipfile.zipfile", "tarfile.open", "tarfile.tarfile", "adm-zip":
		return openArchive
	case "fs.writefile", "fs.outputfile", "file.write", "file.binwrite", "io.write", "io.binwrite", "bun.write", "deno.writetextfile",
		"deno.writefile", "io.file.writealltext", "io.file.writealllines", "io.file.writeallbytes", "write_file", "file.slurp.write_file":
		return writeFile
	case "fs.appendfile", "io.file.appendalltext", "io.file.appendalllines":
		return appendToFile
	case "fs.truncate", "os.truncate", "file.truncate", "truncate", "deno.truncate", "deno.create", "fs.createwritestream", "fs.writejson",
		"fs.outputjson", "io.file.create", "io.file.createtext", "io.file.openwrite", "cv2.imwrite", "imageio.imwrite", "soundfile.write",
		"numpy.savetxt", "scipy.io.savemat", "pandas.excelwriter", "xlsxwriter.workbook", "reportlab.pdfgen.canvas.canvas":
		return writeFirst
	case "numpy.save":
		return writeWithSuffix(".npy")
	case "numpy.savez", "numpy.savez_compressed":
		return writeWithSuffix(".npz")
	case "shutil.make_archive":
		return makeArchive
	case "torch.save", "joblib.dump", "urllib.request.urlretrieve", "pyarrow.parquet.write_table", "safetensors.torch.save_file", "xlsx.writefile":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return writeAll(x, a.get(1, "f filename where"), nil, false)
		}
	case "io.streamwriter.new":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return writeAll(x, a.get(0, ""), nil, a.get(1, "").IsTrue())
		}
	case "logging.basicconfig", "logging.filehandler":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return openFile(x, Arguments{At: []sym.Value{a.get(0, "filename"), a.get(1, "mode filemode")}})
		}
	case "fileinput.input", "fileinput.fileinput":
		return editFiles
	case "sqlalchemy.text", "sqlalchemy.sql.text":
		return func(_ *eval.Expansion, a Arguments) sym.Value { return a.get(0, "") }
	}
	return copyingFunctions(name)
}

func copyingFunctions(name string) libraryAction {
	switch name {
	case "shutil.copy", "shutil.copy2", "shutil.copyfile", "fs.copyfile", "deno.copyfile", "fileutils.cp", "fileutils.copy",
		"fileutils.copy_file", "fileutils.install", "io.copy_stream", "copy", "cp", "fileutils.ln_sf":
		return copyFile
	case "fileutils.cp_r":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return copyAll(x, a, filetools.Placement{IsRecursive: true}, filetools.CopyInto)
		}
	case "shutil.copytree", "fs.cp", "fs.copy", "distutils.dir_util.copy_tree", "fileutils.copy_entry":
		return copyTree
	case "io.file.copy":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return copyAll(x, a, filetools.Placement{Keeps: !a.get(2, "").MayBeTrue()}, filetools.CopyInto)
		}
	case "io.file.replace":
		return movePath
	case "shutil.unpack_archive", "io.compression.zipfile.extracttodirectory":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return extractAll(x, a.get(0, "filename"), a.get(1, "extract_dir"))
		}
	case "tar.x", "tar.extract":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return extractAll(x, a.option("file f"), a.option("cwd C"))
		}
	}
	return connectingFunctions(name)
}

func writeAll(x *eval.Expansion, files, contents sym.Value, appends bool) sym.Value {
	for _, file := range files.Texts() {
		x.State = x.Write(x.State, fromProcessFolder(x, file), contents.OrUnknown("what it writes").Texts().Join("\n"), appends)
	}
	return sym.One(sym.Unknown("an open file"))
}

// keepsContents reports whether the options of a write say to append, or to fail if the file exists.
func keepsContents(a Arguments) bool {
	mode := a.option("flag flags mode").Members().First().Lead()
	return strings.HasPrefix(mode, "a") || strings.Contains(mode, "x") || a.option("append").IsTrue()
}

func writeFile(x *eval.Expansion, a Arguments) sym.Value {
	return writeAll(x, a.get(0, pathNames), a.get(1, "data"), keepsContents(a))
}

func appendToFile(x *eval.Expansion, a Arguments) sym.Value {
	return writeAll(x, a.get(0, pathNames), a.get(1, "data"), true)
}

// writeFirst writes what cannot be worked out to the file that is the first argument.
func writeFirst(x *eval.Expansion, a Arguments) sym.Value {
	return writeAll(x, a.get(0, pathNames+" path_or_buf excel_writer fname fp"), nil, keepsContents(a))
}

// writeWithSuffix is a function that adds its format's suffix to a name that lacks it.
func writeWithSuffix(suffix string) libraryAction {
	return func(x *eval.Expansion, a Arguments) sym.Value {
		return writeAll(x, a.get(0, pathNames).Each(func(file sym.Text) sym.Text {
			if strings.HasSuffix(file.String(), suffix) {
				return file
			}
			return sym.Concat(file, sym.Plain(suffix))
		}), nil, false)
	}
}

func makeArchive(x *eval.Expansion, a Arguments) sym.Value {
	suffixes := strings.NewReplacer("gztar", "tar.gz", "bztar", "tar.bz2", "xztar", "tar.xz")
	suffix := sym.Plain("." + suffixes.Replace(a.get(1, "format").Members().First().Lead()))
	files := a.get(0, "base_name").Each(func(base sym.Text) sym.Text { return sym.Concat(base, suffix) })
	writeAll(x, files, nil, false)
	return files
}

func editFiles(x *eval.Expansion, a Arguments) sym.Value {
	if a.get(1, "inplace").MayBeTrue() {
		editAll(x, a.get(0, "files"))
	}
	return nil
}

func editAll(x *eval.Expansion, files sym.Value) {
	for _, file := range files.Texts() {
		x.Affect(x.State, fromProcessFolder(x, file), filetools.Editing(), true)
	}
}

func openFile(x *eval.Expansion, a Arguments) sym.Value {
	files := a.get(0, pathNames+" name")
	modes := a.get(1, "mode flags").Members()
	truncating := slices.IndexFunc(modes, func(mode sym.Text) bool { return strings.HasPrefix(mode.Lead(), "w") })
	mode := modes[max(truncating, 0):].First().Lead()
	switch x.Dialect {
	case shells.Perl:
		files, mode = perlOpen(a)
	case shells.PowerShell: // a FileMode
		mode = strings.NewReplacer("createnew", "x", "create", "w", "truncate", "w", "append", "a").Replace(strings.ToLower(mode))
	}
	mode, _, _ = strings.Cut(mode, ":") // an encoding or a compression follows
	switch {
	case len(mode) > len("wbx+"), strings.Contains(mode, "x"):
	case strings.ContainsAny(mode, "wa"):
		writeAll(x, files, nil, !strings.Contains(mode, "w"))
	case strings.Contains(mode, "+"):
		editAll(x, files)
	}
	return nil
}

// perlOpen returns the file of Perl's open, and its mode as fopen spells it. With two arguments they are one string.
func perlOpen(a Arguments) (files sym.Value, mode string) {
	both := a.get(1, "").Members().First()
	name := strings.TrimLeft(both.Lead(), "+<> ")
	mode = strings.TrimSpace(strings.TrimSuffix(both.Lead(), name))
	files = a.get(2, "")
	if files == nil {
		files = sym.One(both.After(len(both.Lead()) - len(name)))
	}
	return files, strings.NewReplacer(">>", "a", ">", "w").Replace(mode)
}

// openWithFlags is open(2). Its flags are not worked out, so they are read as they are written.
func openWithFlags(x *eval.Expansion, a Arguments) sym.Value {
	call := x.SourceOf(x.Span)
	writes := strings.Contains(call, "O_WRONLY") || strings.Contains(call, "O_RDWR")
	if writes && !strings.Contains(call, "O_EXCL") {
		writeAll(x, a.get(flow.BoolToInt(x.Dialect == shells.Perl), pathNames), nil, strings.Contains(call, "O_APPEND"))
	}
	return nil
}

// copier is one way of putting a copy somewhere.
type copier func(e *eval.Evaluator, s *flow.State, from, to sym.Text, how filetools.Placement) *flow.State

func copyAll(x *eval.Expansion, a Arguments, how filetools.Placement, copy copier) sym.Value {
	dests := a.get(1, "dst dest").OrUnknown("the new place")
	for _, to := range dests.Members() {
		for _, from := range a.get(0, pathNames).Texts() {
			x.State = copy(x.Evaluator, x.State, fromProcessFolder(x, from), fromProcessFolder(x, to), how)
		}
	}
	return dests
}

func copyFile(x *eval.Expansion, a Arguments) sym.Value {
	isExclusive := strings.Contains(x.SourceOf(x.Span), "COPYFILE_EXCL")
	return copyAll(x, a, filetools.Placement{Keeps: isExclusive || a.option("noop").IsTrue()}, filetools.CopyInto)
}

// copyTree gives the copy the name that it is told, even if that is a folder.
func copyTree(x *eval.Expansion, a Arguments) sym.Value {
	replaces := a.option("force overwrite")
	if strings.Contains(x.SourceOf(x.Span), "copytree") {
		replaces = a.option("dirs_exist_ok").OrNone()
	}
	how := filetools.Placement{IsRecursive: true, Keeps: replaces != nil && !replaces.MayBeTrue()}
	return copyAll(x, a, how, func(_ *eval.Evaluator, s *flow.State, from, to sym.Text, how filetools.Placement) *flow.State {
		filetools.ReplaceAt(x.Evaluator, s, from, to, how)
		return filetools.Copy(x.Evaluator, s, from, to, true)
	})
}

// openedArchive is an archive that code has opened.
type openedArchive struct{ file sym.Text }

func (*openedArchive) IsObject() {}

func openArchive(x *eval.Expansion, a Arguments) sym.Value {
	openFile(x, a)
	return a.get(0, pathNames+" name").OrNone().Each(func(file sym.Text) sym.Text { return sym.Box(&openedArchive{file}) })
}

func extractAll(x *eval.Expansion, archives, dirs sym.Value) sym.Value {
	if len(dirs.Members()) == 0 {
		dirs = sym.One(sym.Plain("."))
	}
	for _, dir := range dirs.Members() {
		archive := archives.OrUnknown("the archive").Members().First()
		filetools.Extract(x.Evaluator, x.State, filetools.Extraction{Archive: fromProcessFolder(x, archive), Dir: fromProcessFolder(x, dir)})
	}
	return sym.Value{nil}
}

// savingMethods are the names, in lower case, under which data frames, images, plots, models and documents write
// themselves to the file that is their first argument.
const savingMethods = "to_csv to_excel to_json to_parquet to_pickle to_feather to_hdf to_html to_markdown to_netcdf to_file tofile " +
	"write_csv write_parquet write_json write_excel write_html write_image save savefig save_model save_weights export saveas"

// objectMethod is a method that writes or sends something, whatever object it belongs to. It returns nil for any other.
func objectMethod(x *eval.Expansion, receiver sym.Value, method string, a Arguments) sym.Value {
	lower := strings.ToLower(method)
	switch {
	case wordset.Has(savingMethods, lower), lower == "write" && x.Dialect == shells.Python && mentions(x.Evaluator, "etree"):
		if file := a.get(0, pathNames+" path_or_buf excel_writer fname fp").Members().First(); file.Contains(".") || file.Contains("/") {
			return writeFirst(x, a)
		}
	case lower == "downloadfile" || lower == "download_file":
		return writeAll(x, a.get(max(len(a.At)-1, 1), "Filename"), nil, false)
	case lower == "extractall" || lower == "extractallto":
		var archive sym.Value
		if opened := sym.Unbox[*openedArchive](receiver.Members().First()); opened != nil {
			archive = sym.One(opened.file)
		}
		return extractAll(x, archive, a.get(0, "path"))
	}
	return sendToDatabase(x, receiver, method, a)
}

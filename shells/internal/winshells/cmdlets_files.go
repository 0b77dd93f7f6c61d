package winshells

import (
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// Cmdlets is PowerShell's command table. This part has the cmdlets that change files.
func Cmdlets(name string) cmdlet {
	switch name {
	case "remove-item":
		return cmdlet{Run: removeItem, Acts: true, positional: "path", valued: selecting, switches: "recurse force rf"}
	case "move-item":
		return cmdlet{Run: moveItem, Acts: true, positional: "path destination", valued: selecting, switches: "force passthru"}
	case "rename-item":
		return cmdlet{Run: renameItem, Acts: true, positional: "path newname", valued: selecting, switches: "force passthru"}
	case "copy-item":
		return cmdlet{
			Run: copyItem, Acts: true, positional: "path destination",
			valued:   selecting + " tosession fromsession",
			switches: "recurse force passthru container",
		}
	case "new-item":
		return cmdlet{Run: newItem, Acts: true, positional: "path", valued: "name itemtype type value target", switches: "force"}
	case "mkdir":
		return cmdlet{Run: newFolder, positional: "path", valued: "name", switches: "force"}
	case "set-content", "clear-content":
		return cmdlet{Run: setContent, Acts: true, positional: "path value", valued: writing, switches: "force nonewline"}
	case "add-content":
		return cmdlet{Run: addContent, Acts: true, positional: "path value", valued: writing, switches: "force nonewline"}
	case "out-file", "tee-object":
		return cmdlet{
			Run: setContent, Acts: true, positional: "filepath encoding",
			valued:   writing + " path variable",
			switches: "append force noclobber nonewline",
		}
	case "export-csv", "epcsv", "export-clixml", "start-transcript":
		return cmdlet{
			Run: exportToFile, Acts: true, positional: "path delimiter",
			valued:   writing + " depth",
			switches: "append force noclobber notypeinformation",
		}
	case "invoke-webrequest", "iwr", "invoke-restmethod", "irm":
		return cmdlet{
			Run: downloadToFile, Acts: true, positional: "uri",
			valued:   "outfile method headers body contenttype infile",
			switches: "resume usebasicparsing passthru",
		}
	case "start-bitstransfer":
		return cmdlet{Run: downloadToFile, Acts: true, positional: "source destination", switches: "asynchronous"}
	case "expand-archive":
		return cmdlet{Run: expandArchive, Acts: true, positional: "path destinationpath", valued: "literalpath", switches: "force passthru"}
	case "compress-archive":
		return cmdlet{
			Run: compressArchive, Acts: true, positional: "path destinationpath",
			valued:   "literalpath compressionlevel",
			switches: "force update passthru",
		}
	case "format-volume", "clear-disk", "remove-partition", "remove-virtualdisk", "remove-storagepool":
		return cmdlet{
			Run: wipeVolume, Acts: true, positional: "driveletter",
			valued:   "number disknumber partitionnumber filesystem newfilesystemlabel filesystemlabel path friendlyname",
			switches: "force full removedata removeoem",
		}
	}
	return runningCmdlets(name)
}

func destination(e *eval.Evaluator, c cmdletCall) sym.Text {
	if given := c.Get("destination").Members(); len(given) > 0 {
		return filePaths(e, c.s, given[0]).First()
	}
	return sym.Plain(".")
}

func moveItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	for _, item := range selectedItems(e, c, items(e, c)) {
		s = filetools.MoveInto(e, s, item, destination(e, c), c.on("force"))
	}
	return flow.Either(s)
}

func renameItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	for _, item := range items(e, c) {
		s = filetools.Rename(e, s, item, c.Get("newname").Members().First())
	}
	return flow.Either(s)
}

func copyItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	if c.Get("tosession") != nil {
		return flow.Either(s)
	}
	for _, item := range items(e, c) {
		s = filetools.CopyInto(e, s, item, destination(e, c), filetools.Placement{IsRecursive: c.on("recurse")})
	}
	return flow.Either(s)
}

func expandArchive(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	for _, archive := range items(e, c) {
		dir, _ := track.SplitExtension(e.BaseName(archive))
		if given := c.Get("destinationpath").Members(); len(given) > 0 {
			dir = filePaths(e, c.s, given[0]).First()
		}
		if c.on("force") {
			filetools.Extract(e, c.s, filetools.Extraction{Archive: archive, Dir: dir})
		}
	}
	return eval.UnknownProgram(e, eval.Call{State: c.s})
}

func exportToFile(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	return writeOutput(e, c, c.Get("path").Or(c.Get("literalpath")), c.on("append") || c.on("noclobber"))
}

func downloadToFile(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	return writeOutput(e, c, c.Get("outfile").Or(c.Get("destination")), c.on("resume"))
}

func compressArchive(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	return writeOutput(e, c, c.Get("destinationpath"), !c.on("force") && !c.on("update"))
}

// writeOutput is a cmdlet that puts what it makes or fetches in a file.
func writeOutput(e *eval.Evaluator, c cmdletCall, files sym.Value, keeps bool) flow.Outcome {
	s := c.s
	for _, typed := range files.Members() {
		s = e.Write(s, filePaths(e, s, typed).First(), sym.Unknown("its output"), keeps)
	}
	return flow.Either(e.PrintUnknown(s))
}

func newFolder(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	c.Record = *c.With("itemtype", sym.One(sym.Plain("directory")))
	return newItem(e, c)
}

func newItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	kind := strings.ToLower(c.Get("itemtype").Or(c.Get("type")).Members().First().String())
	content := c.Get("value").Or(c.Get("target")).Members().First()
	dirs := items(e, c)
	if c.Get("path") == nil && e.Stdin == nil {
		dirs = sym.PlainList(".")
	}
	for _, dir := range dirs {
		path := e.JoinPath(sym.List{dir, c.Get("name").Members().First()}, false)
		switch {
		case strings.HasPrefix(kind, "d"):
			s = e.MakeFolder(s, path)
		case strings.HasPrefix(kind, "j"), strings.HasPrefix(kind, "s"):
			s = filetools.MakeLink(e, s, path, filePaths(e, s, content).First(), c.on("force"))
		case c.on("force"):
			s = e.Write(s, path, content, false)
		default:
			s = e.RecordWrite(s, path, content, true)
		}
		s = e.PrintValue(s, e.FullPath(s, path))
	}
	return flow.Either(s)
}

func addContent(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	c.Record = *c.With("append", sym.One(sym.Boolean(true, false)))
	return setContent(e, c)
}

func setContent(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	contents := c.Get("value").Or(c.Get("inputobject"))
	if c.Get("filepath") != nil {
		c.Record = *c.With("path", c.Get("filepath"))
	}
	if contents == nil {
		contents = e.Stdin
	}
	if name := c.Get("variable"); name != nil && c.Get("path") == nil && c.Get("literalpath") == nil { // Tee-Object
		return flow.Either(e.PrintInput(e.Set(s, "$"+strings.ToLower(name.Members().First().Argument()), contents.OrUnknown("its input"))))
	}
	for _, path := range items(e, c) {
		s = e.Write(s, path, contents.Members().Join("\n"), c.on("append") || c.on("noclobber"))
	}
	return flow.Either(s)
}

func wipeVolume(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	e.Wipe(c.Get("driveletter").Or(c.Get("number")).Or(c.Get("disknumber")).OrUnknown("that it is given").Members().First())
	return flow.Either(c.s)
}

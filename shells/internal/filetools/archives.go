package filetools

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/archive"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// Extraction is an archive that is unpacked over a folder.
type Extraction struct {
	Archive, Dir sym.Text // an empty archive is standard input
	members      sym.List // patterns for the only members that are wanted
	strip        int      // how many leading folders are dropped from each name
	flattens     bool     // every folder is dropped
}

// Extract emits the loss of the files that an archive's members replace.
func Extract(e *eval.Evaluator, s *flow.State, x Extraction) {
	if !x.Dir.Has(sym.Hole) && !e.Exists(s, x.Dir) {
		return
	}
	path, names, listed := listArchive(e, s, x.Archive)
	if !listed {
		before := len(e.Effects)
		e.MayReplaceIn(s, x.Dir, nil)
		isAllOfInput := (len(x.Archive) == 0 || x.Archive.Is("-")) && len(x.members) == 0 && x.strip == 0
		if input := e.Stdin.Members(); isAllOfInput && len(input) == 1 && input[0].Has(sym.Hole) && len(e.Effects) > before {
			e.Effects[before].Text = input[0].Argument() // which may be git's version of the folder
		}
		return
	}
	incoming := map[string]paths.Kind{}
	for _, name := range names {
		parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" })
		if !x.wants(name) || len(parts) <= x.strip || slices.Contains(parts, "..") {
			continue
		}
		parts = slices.DeleteFunc(parts[x.strip:], func(part string) bool { return part == "." })
		if x.flattens {
			parts = parts[max(len(parts)-1, 0):]
		}
		for n := range parts {
			kind := paths.Dir
			if n == len(parts)-1 && !strings.HasSuffix(name, "/") {
				kind = paths.File
			}
			incoming[e.OS.Fold(strings.Join(parts[:n+1], "/"))] = kind
		}
	}
	replaceEntries(e, s, x.Dir, path, Placement{}, func(relative string) paths.Kind { return incoming[e.OS.Fold(relative)] })
}

func (x Extraction) wants(name string) bool {
	name = strings.TrimPrefix(name, "./")
	return len(x.members) == 0 || slices.ContainsFunc(x.members, func(member sym.Text) bool {
		glob := strings.TrimSuffix(strings.TrimPrefix(member.Globbed().Pattern(), "./"), "/")
		return glob == "." || pattern.Match(glob, name) || pattern.Match(glob+"/*", name)
	})
}

// archiveSteps is what listing an archive costs for each KiB, so that a loop over large ones comes to an end.
const archiveSteps = 2

func listArchive(e *eval.Evaluator, s *flow.State, name sym.Text) (path string, members []string, listed bool) {
	if len(name) == 0 || name.Is("-") {
		name = e.Stdin.Members().First()
		if len(e.Stdin.Members()) != 1 || len(name) != 1 || !name.Flagged(sym.FileText) {
			return "", nil, false
		}
		name = sym.Plain(name[0].Text)
	}
	if matches, _ := e.Matches(s, name, 2); name.IsMany() && len(matches) == 1 {
		name = matches[0]
	}
	places := e.Locate(s, name, true)
	if len(places) != 1 {
		return "", nil, false
	}
	path = onDisk(e, s, places[0].Path)
	affordable := int64(e.Steps/2/archiveSteps) << 10
	data, err := e.Machine.ReadFile(path, min(archive.MaxSize, affordable))
	if path == "" || err != nil || !e.Spend(len(data)>>10*archiveSteps) {
		return "", nil, false
	}
	members, listed = archive.Names(data)
	return path, members, listed
}

const tarValued = "-f -C -T -X -I -b --file --directory --exclude --files-from --exclude-from --strip-components --strip --transform " +
	"--xform --use-compress-program --owner --group --mode --mtime"

// Tar is also jar, whose options are modelled on it.
func Tar(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(withDashes(c.Args), tarValued)
	s := c.State
	archive, _ := o.Value("-f --file")
	dir := sym.Plain(".")
	for _, next := range o.Values("-C --directory") {
		dir = e.JoinPath(sym.List{dir, e.ExpandTilde(s, next).Members().First()}, true)
	}
	switch {
	case o.Has("-O --to-stdout --to-command -k --keep-old-files --skip-old-files --help"):
	case o.Has("-x --extract --get") && o.Has("--transform --xform -P --absolute-names --one-top-level"):
		e.MayReplaceIn(s, dir, nil)
	case o.Has("-x --extract --get"):
		strip, _ := o.Value("--strip-components --strip")
		count, _ := strconv.Atoi(strip.Lead())
		Extract(e, s, Extraction{Archive: archive, Dir: dir, members: o.Operands, strip: max(count, 0)})
	case o.Has("-c --create --delete") && !archive.Is("-"):
		s = e.Write(s, archive, sym.Unknown("the archive"), false)
	}
	for _, operand := range o.Operands {
		if o.Has("--remove-files") {
			moveToArchive(e, s, sym.List{e.JoinPath(sym.List{dir, operand}, true)})
		}
	}
	return eval.UnknownProgram(e, eval.Call{State: s})
}

// moveToArchive is judged as a move. The files are saved as well, since the archive may be a temp file or a pipe.
func moveToArchive(e *eval.Evaluator, s *flow.State, names sym.List) {
	MoveToTrash(e, eval.Call{Args: names, State: s})
	for _, name := range names {
		e.MayAffect(s, name, shells.Effect{Kind: shells.Delete, Recursive: true}, false)
	}
}

// withDashes rewrites tar's old style, in which the first word is letters, and their values follow in order.
func withDashes(args sym.List) (dashed sym.List) {
	letters, known := args.First().Known()
	if !known || letters == "" || letters[0] == '-' {
		return args
	}
	args = args[1:]
	for _, letter := range letters {
		option := "-" + string(letter)
		dashed = append(dashed, sym.Plain(option))
		if wordset.Has(tarValued, option) && len(args) > 0 {
			dashed = append(dashed, args[0])
			args = args[1:]
		}
	}
	return append(dashed, args...)
}

// Unzip asks before it replaces a file, so it does that only with -o, or when it is fed the answer.
func Unzip(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-d -P -x")
	dir, _ := o.Value("-d")
	mayReplace := o.Has("-o") || e.Stdin != nil
	if len(o.Operands) > 0 && mayReplace && !o.Has("-n -l -t -p -c -v -z -Z") {
		x := Extraction{Archive: o.Operands[0], Dir: track.OrDot(dir), flattens: o.Has("-j")}
		if !o.Has("-x") {
			x.members = o.Operands[1:]
		}
		Extract(e, c.State, x)
	}
	return eval.UnknownProgram(e, c)
}

// Zip rewrites its archive, and with -m takes the files away.
func Zip(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := c.Args
	if end := args.IndexOf("-x", "-i", "--exclude", "--include"); end >= 0 {
		args = args[:end]
	}
	o := getopt.Read(args, "-b -n -t -P")
	if len(o.Operands) < 2 {
		return eval.UnknownProgram(e, c)
	}
	archive := o.Operands[0]
	if !e.BaseName(archive).Contains(".") {
		archive = sym.Concat(archive, sym.Plain(".zip"))
	}
	e.Affect(c.State, archive, Editing(), true)
	if o.Has("-m --move") {
		moveToArchive(e, c.State, o.Operands[1:])
	}
	return eval.UnknownProgram(e, eval.Call{State: e.RecordWrite(c.State, archive, sym.Unknown("the archive"), false)})
}

// SevenZip is 7z, which replaces files only when it is told not to ask.
func SevenZip(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-o= -p= -x= -i= -m= -t= -a= -s= -w= -v=")
	if len(o.Operands) < 2 {
		return eval.UnknownProgram(e, c)
	}
	verb := o.Operands[0].Lead()
	archive := o.Operands[1]
	rest := o.Operands[2:]
	replaces := c.Args.IndexOf("-y", "-aoa") >= 0 && c.Args.IndexOf("-aos", "-aou", "-aot", "-so") < 0
	switch {
	case wordset.Has("x e", verb) && replaces:
		dir, _ := o.Value("-o")
		Extract(e, c.State, Extraction{Archive: archive, Dir: track.OrDot(dir), members: rest, flattens: verb == "e"})
	case wordset.Has("a u d", verb):
		e.Affect(c.State, archive, Editing(), true)
	}
	if c.Args.IndexOf("-sdel") >= 0 {
		moveToArchive(e, c.State, rest)
	}
	return eval.UnknownProgram(e, c)
}

// Compress is gzip and its like, which replace a file of the other name only when forced.
func Compress(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-o -S -T --output --suffix")
	if !o.Has("-f --force") || o.Has("-c -t -l --stdout --to-stdout --test --list") {
		return eval.UnknownProgram(e, c)
	}
	outputs := o.Values("-o --output")
	for _, file := range o.Operands[:len(o.Operands)*flow.BoolToInt(outputs == nil)] {
		if o.Has("-d --decompress") || strings.Contains(c.Name, "un") {
			stem, _ := track.SplitExtension(file)
			outputs = append(outputs, stem)
		} else {
			outputs = append(outputs, sym.Concat(file, sym.Plain(compressedSuffix(c.Name))))
		}
	}
	for _, output := range outputs {
		e.EmitWrite(c.State, output, sym.Unknown("its output"), false)
	}
	return eval.UnknownProgram(e, c)
}

func compressedSuffix(program string) string {
	switch program {
	case "gzip", "pigz":
		return ".gz"
	case "bzip2":
		return ".bz2"
	case "zstd":
		return ".zst"
	case "brotli":
		return ".br"
	}
	return "." + program
}

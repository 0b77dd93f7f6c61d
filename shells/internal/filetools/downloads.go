package filetools

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

const curlValued = "-o -D -c -H -X -d -u -A -b -e -F -m -w -T -x -C -K -E -r -U -Y -y -z --output --output-dir --dump-header --cookie-jar " +
	"--header --request --data --data-raw --data-binary --user --max-time --retry --connect-timeout --write-out --proto"

// Curl writes the files that its options name.
func Curl(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(withoutOutFile(e, c), curlValued)
	files := o.Values("-o --output")
	if o.Has("-O --remote-name --remote-name-all") {
		files = append(files, remoteNames(o.Operands)...)
	}
	dir, _ := o.Value("--output-dir")
	for i, file := range files {
		if !file.Is("-") && len(dir) > 0 {
			files[i] = e.JoinPath(sym.List{dir, file}, false)
		}
	}
	return download(e, c, append(files, o.Values("-D --dump-header")...), o.Has("--no-clobber --skip-existing -C --continue-at"))
}

// Wget gives a download a new name if its own is taken, unless it is told the name, or to bring files up to date.
func Wget(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(withoutOutFile(e, c), "-O -o -P -a -i -t -T -U -e -l -A -R -n= --output-document --output-file --directory-prefix --header")
	files := o.Values("-O --output-document")
	dir, _ := o.Value("-P --directory-prefix")
	keeps := o.Has("--no-clobber -c --continue --spider") || c.Args.IndexOf("-nc") >= 0
	switch {
	case files != nil || keeps:
	case o.Has("-r -m --recursive --mirror"):
		e.MayReplaceIn(c.State, track.OrDot(dir), nil)
	case o.Has("-N --timestamping"):
		for _, name := range remoteNames(o.Operands) {
			files = append(files, e.JoinPath(sym.List{track.OrDot(dir), name}, false))
		}
	}
	return download(e, c, append(files, o.Values("-o --output-file")...), keeps)
}

// withoutOutFile reads -OutFile as --output, since in Windows PowerShell curl and wget are names of Invoke-WebRequest.
func withoutOutFile(e *eval.Evaluator, c eval.Call) sym.List {
	return sym.Value{c.Args}.Each(func(arg sym.Text) sym.Text {
		switch {
		case e.Dialect != shells.PowerShell || !strings.EqualFold(arg.Lead(), "-outfile"):
			return arg
		case c.Name == "wget":
			return sym.Plain("-O")
		}
		return sym.Plain("-o")
	})[0]
}

// remoteNames returns the last name in the path of each URL.
func remoteNames(urls sym.List) (names sym.List) {
	for _, url := range urls {
		if parts := url.Split("?#")[0].Split("/"); len(parts) > 1 || url.Has(sym.Hole) {
			names = append(names, parts[len(parts)-1].NotEmpty())
		}
	}
	return names
}

func download(e *eval.Evaluator, c eval.Call, files sym.List, keeps bool) flow.Outcome {
	for _, file := range files {
		if !file.Is("-") {
			c.State = e.Write(c.State, file, sym.Unknown("the download"), keeps)
		}
	}
	return eval.UnknownProgram(e, c)
}

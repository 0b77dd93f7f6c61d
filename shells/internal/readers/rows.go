package readers

import (
	"strings"

	"rmguard/shells/internal/sedscript"
	"rmguard/shells/internal/wordset"
)

// row says when a program, or one of its subcommands, only reads. The zero row never does. Its sets are strings of
// words, so nothing is built when the hook starts.
type row struct {
	reads bool
	// needs holds the options of which one makes the call read, whatever its operands are.
	needs string
	// writing holds the options that write or run something. If only is set, so does every option that is in no set.
	writing, only string
	valued        string
	// hasWordOptions is true if -name is one option, and not four.
	hasWordOptions bool
	// writesAt is the number of operands at which one is an output, or the name of something to make.
	writesAt int
	// trustsUnknown takes an unknown word for data. It is for programs whose few writing options nobody keeps in a variable.
	trustsUnknown bool

	subcommand   func(word string) row
	scriptReads  func(script string) bool // of the first operand, or the value of -e
	operandReads func(operand string) bool
}

func (r *row) ignoresArguments() bool {
	heedsOptions := r.needs != "" || r.writing != "" || r.only != ""
	heedsOperands := r.writesAt > 0 || r.subcommand != nil || r.scriptReads != nil || r.operandReads != nil
	return !heedsOptions && !heedsOperands
}

func rowOf(program string) row {
	switch program {
	case "cat", "tac", "nl", "head", "tail", "wc", "cut", "tr", "rev", "paste", "comm", "join", "column", "fold", "fmt",
		"expand", "unexpand", "od", "hexdump", "strings", "cmp", "diff", "jq", "grep", "egrep", "fgrep", "ggrep", "zcat",
		"zgrep", "ls", "dir", "stat", "gstat", "du", "df", "readlink", "realpath", "dirname", "basename", "pwd", "which",
		"whereis", "where", "findstr", "type", "echo", "printf", "seq", "expr", "date", "uname", "hostname", "whoami", "id",
		"groups", "nproc", "uptime", "free", "ps", "pgrep", "lsof", "printenv", "env", "getconf", "sw_vers", "tasklist",
		"md5", "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "cksum", "uuidgen", "cygpath", "wslpath", "sleep",
		"cd", "chdir", "pushd", "popd", "true", "false", ":", "test", "[", "[[", "exit", "return", "break", "continue",
		"shift", "unset", "shopt", "setopt", "read", "mapfile", "readarray", "getopts", "getopt", "let", "wait":
		return row{reads: true}
	case "export", "local", "declare", "typeset", "readonly", "set":
		return row{reads: true, operandReads: KeepsReading}
	case "rg":
		return row{reads: true, writing: "--pre --hostname-bin", trustsUnknown: true}
	case "find", "gfind":
		return row{reads: true, hasWordOptions: true, writing: "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls"}
	case "fd", "fdfind":
		return row{reads: true, writing: "-x -X --exec --exec-batch", valued: "-e -t -E -d"}
	case "sed", "gsed":
		const only = "-n -E -r -s -u -z --quiet --silent --regexp-extended --null-data"
		return row{reads: true, only: only, scriptReads: sedscript.OnlyPrints}
	case "awk", "gawk", "mawk", "nawk":
		return row{reads: true, only: "-F", valued: "-F -v", scriptReads: awkOnlyPrints}
	case "sort":
		return row{reads: true, writing: "-o --output --compress-program", valued: "-k -t", operandReads: isNoWindowsOutput}
	case "uniq":
		return row{reads: true, valued: "-f -s -w", writesAt: 2}
	case "xxd":
		return row{reads: true, valued: "-c -g -l -s -o", writesAt: 2}
	case "base64", "shuf":
		return row{reads: true, writing: "-o --output"}
	case "tree":
		return row{reads: true, writing: "-o -R", valued: "-L -I -P"}
	case "file":
		return row{reads: true, writing: "-C --compile"}
	case "yq":
		return row{reads: true, writing: "-i -s --inplace --in-place --split-exp --split-exp-file"}
	case "gofmt":
		return row{reads: true, hasWordOptions: true, only: "-l -d -s -e"}
	}
	if isReadingCmdlet(program) {
		return row{reads: true}
	}
	return toolRow(program)
}

// awkOnlyPrints goes by the characters alone: a program can write only with system, a pipe, or a > after print.
func awkOnlyPrints(program string) bool {
	_, afterPrint, _ := strings.Cut(program, "print")
	pipes := strings.Count(program, "|") > 2*strings.Count(program, "||")
	mayPipe := pipes && (strings.Contains(afterPrint, "|") || strings.Contains(program, "getline"))
	loadsCode := strings.Contains(program, "@")
	return !mayPipe && !loadsCode && !strings.Contains(afterPrint, ">") && !strings.Contains(program, "system")
}

// isNoWindowsOutput is false of the /O of Windows' own sort.
func isNoWindowsOutput(operand string) bool {
	return !strings.EqualFold(operand, "/o") && !strings.EqualFold(operand, "/output")
}

func isReadingCmdlet(name string) bool {
	switch name {
	case "get-childitem", "get-item", "get-itemproperty", "get-content", "get-location", "get-command", "get-date",
		"get-filehash", "get-acl", "get-member", "get-process", "get-service", "get-variable", "get-alias", "get-psdrive",
		"get-random", "get-unique", "get-nettcpconnection", "get-ciminstance", "set-location", "push-location",
		"pop-location", "resolve-path", "convert-path", "join-path", "split-path", "test-path", "select-string",
		"select-object", "where-object", "sort-object", "group-object", "measure-object", "compare-object", "format-table",
		"format-list", "format-wide", "format-hex", "out-string", "out-null", "out-host", "write-output", "write-host",
		"write-verbose", "write-warning", "write-debug", "write-information", "write-error", "convertfrom-json",
		"convertto-json", "convertfrom-csv", "convertto-csv", "import-csv", "new-guid", "start-sleep", "set-strictmode",
		"measure", "ft", "fl":
		return true
	}
	return false
}

// IsReadingInCmd reports whether one of cmd's builtins, other than set, only reads.
func IsReadingInCmd(builtin string) bool {
	return wordset.Has("cd chdir pushd popd dir echo type rem setlocal endlocal goto exit shift cls title pause color prompt ver", builtin)
}

// OnlyStarts reports whether a wrapper does nothing of its own, beside starting the program that it is given.
func OnlyStarts(wrapper string) bool {
	switch wrapper {
	case "command", "builtin", "exec", "noglob", "nocorrect", "env", "genv", "xargs", "gxargs", "time", "timeout", "gtimeout",
		"nice", "ionice", "stdbuf", "sudo", "doas", "busybox", "rtk":
		return true
	}
	return false
}

// KeepsReading reports whether the programs that only read still do after an assignment, NAME=value. Some variables
// choose the program that a name stands for, or give it code to run or a file to write.
func KeepsReading(assignment string) bool {
	name, value, assigns := strings.Cut(assignment, "=")
	switch {
	case !assigns, wordset.Has("GIT_DIR GIT_WORK_TREE GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT", name):
		return true
	case strings.HasSuffix(name, "PAGER"):
		return value == "" || value == "cat"
	case strings.HasPrefix(name, "GIT_"), strings.HasPrefix(name, "LD_"), strings.HasPrefix(name, "DYLD_"):
		return false
	}
	return !wordset.Has("PATH Path BASH_ENV GOFLAGS NODE_OPTIONS RIPGREP_CONFIG_PATH", name)
}

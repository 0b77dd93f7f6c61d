package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
)

// sidelines is the part of the command table for programs that remove or replace files beside their main job.
func sidelines(name string) command {
	switch name {
	case "tar", "gtar":
		return command{kind: acts, run: tar, needs: func(arg string) bool { return arg == "--remove-files" }}
	case "zip":
		return command{kind: acts, run: zip, needs: func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "m") }}
	case "7z", "7za", "7zz":
		return command{kind: acts, run: sevenZip, needs: func(arg string) bool { return arg == "-sdel" }}
	case "gio":
		return command{kind: acts, run: gio, needs: func(arg string) bool { return inSet("trash remove move", arg) }}
	case "cmake":
		return command{kind: acts, run: cmake, needs: func(arg string) bool { return arg == "-E" }}
	case "rclone":
		return acting(rclone)
	case "virtualenv":
		return acting(virtualEnvironment)
	case "userdel", "deluser":
		return acting(deleteUser)
	case "curl", "wget":
		return command{kind: acts, run: download, needs: mayNameOutput}
	case "ssh-keygen":
		return acting(sshKeygen)
	}
	return command{}
}

func sevenZip(e *evaluator, c call) outcome {
	if operands := getopt(c.args, "").operands; c.args.indexOf("-sdel") >= 0 && len(operands) > 2 {
		moveToTrash(e, call{args: operands[2:], s: c.s})
	}
	return unknownProgram(e, c)
}

func cmake(e *evaluator, c call) outcome {
	if len(c.args) > 2 && c.args[0].is("-E") {
		switch verb, rest := c.args[1].lead(), c.args[2:]; verb {
		case "rm", "remove":
			return remove(e, call{args: rest, s: c.s})
		case "remove_directory":
			return remove(e, call{args: slices.Concat(plainList("-r"), rest), s: c.s})
		}
	}
	return unknownProgram(e, c)
}

// rclone is followed on this machine's paths, and only without a filter.
func rclone(e *evaluator, c call) outcome {
	o := getopt(c.args, "--config --transfers --checkers --log-file --log-level --bwlimit")
	filters := slices.ContainsFunc(o.flags, func(f flag) bool {
		return strings.HasPrefix(f.name, "--include") || strings.HasPrefix(f.name, "--filter")
	})
	if len(o.operands) < 2 || filters || o.has("-n -h --dry-run --help --backup-dir --files-from") {
		return unknownProgram(e, c)
	}
	switch verb, path := o.operands[0].lead(), o.operands[1]; {
	case verb == "sync" && len(o.operands) > 2 && !e.isRemote(o.operands[2]) && !o.operands[2].has(hole):
		e.mirror(c.s, path, o.operands[2], nil, false)
	case e.isRemote(path) || path.has(hole): // what is not known may name a remote
	case verb == "purge" || verb == "delete":
		c.s = e.delete(c.s, path, shells.Effect{Recursive: true})
	case verb == "move":
		moveToTrash(e, call{args: list{path}, s: c.s})
	}
	return unknownProgram(e, c)
}

// virtualEnvironment is virtualenv and Python's venv, which with --clear empty any folder that they are given.
func virtualEnvironment(e *evaluator, c call) outcome {
	if o := getopt(c.args, "-p --python --prompt"); o.has("--clear") {
		for _, dir := range o.operands {
			if !dir.has(hole) {
				e.affect(c.s, dir, shells.Effect{Kind: shells.Delete, Recursive: true}, true)
			}
		}
	}
	return unknownProgram(e, c)
}

func deleteUser(e *evaluator, c call) outcome {
	o := getopt(c.args, "")
	if user, known := o.operands.first().known(); known && e.container == nil && o.has("-r --remove --remove-home --remove-all-files") {
		e.affect(c.s, plain(e.Machine.HomeOf(user)), shells.Effect{Kind: shells.Delete, Recursive: true}, false)
	}
	return unknownProgram(e, c)
}

func mayNameOutput(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "oO")
}

func download(e *evaluator, c call) outcome {
	output := "-o --output"
	if c.name == "wget" {
		output = "-O --output-document"
	}
	for _, file := range getopt(c.args, output+" -H -X").values(output) {
		if !file.is("-") && !file.is("/dev/null") {
			e.emitWrite(c.s, file, unknown("the download"), false)
		}
	}
	return unknownProgram(e, c)
}

func gio(e *evaluator, c call) outcome {
	rest := call{name: "mv", args: c.args[min(1, len(c.args)):], s: c.s}
	switch c.args.first().lead() {
	case "trash":
		return moveToTrash(e, rest)
	case "remove":
		return removeSingly(e, rest)
	case "move":
		return transfer(e, rest)
	}
	return unknownProgram(e, c)
}

func zip(e *evaluator, c call) outcome {
	args := c.args
	if end := args.indexOf("-x", "-i", "--exclude", "--include"); end >= 0 {
		args = args[:end]
	}
	if o := getopt(args, "-b -n -t -P"); o.has("-m --move") && len(o.operands) > 0 {
		moveToTrash(e, call{args: o.operands[1:], s: c.s})
	}
	return unknownProgram(e, c)
}

func tar(e *evaluator, c call) outcome {
	if c.args.indexOf("--remove-files") < 0 || len(c.args) == 0 {
		return unknownProgram(e, c)
	}
	args := slices.Clone(c.args)
	if !strings.HasPrefix(args[0].lead(), "-") {
		args[0] = concat(plain("-"), args[0])
	}
	o, s := getopt(args, "-f -C -T -X --file --directory --exclude --files-from"), c.s
	for _, dir := range o.values("-C --directory") {
		s = e.enter(s, dir, false).ok
	}
	for _, operand := range o.operands {
		e.affect(s, operand, shells.Effect{Kind: shells.Move, Recursive: true}, false)
	}
	return unknownProgram(e, c)
}

// sshKeygen writes over a key when it makes one and is fed the answer to its question.
func sshKeygen(e *evaluator, c call) outcome {
	o := getopt(c.args, "-t -b -C -N -f -P -a -m -O -F -R -E -I -s -n -V -Y")
	if name, given := o.value("-f"); given && e.stdin != nil && !o.has("-y -l -p -c -e -i -F -R -H -s -Y -L -B") {
		e.emitWrite(c.s, name, unknown("a new key"), false)
	}
	return unknownProgram(e, c)
}

package commands

import (
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/runners"
	"rmguard/shells/internal/sedscript"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/wordset"
)

func removers(name string) eval.Command {
	switch name {
	case "rm", "grm", "zf_rm", "srm", "safe-rm":
		return acting(filetools.Remove)
	case "rmdir", "unlink", "shred", "gshred":
		return acting(filetools.RemoveSingly)
	case "rimraf", "del-cli":
		return acting(filetools.Rimraf)
	case "trash", "trash-put":
		return acting(filetools.MoveToTrash)
	case "format":
		return acting(filetools.FormatDrive)
	case "diskpart":
		return acting(filetools.Diskpart)
	case "diskutil":
		return acting(filetools.Diskutil)
	case "fdisk", "gdisk", "sfdisk", "parted":
		return acting(filetools.PartitionEditor)
	}
	return eval.Command{}
}

func writers(name string) eval.Command {
	switch name {
	case "mv", "gmv", "cp", "gcp", "ln", "gln", "install", "ginstall":
		return acting(filetools.Transfer)
	case "rename", "prename", "file-rename", "rename.ul":
		return acting(filetools.RenameMany)
	case "rsync":
		return acting(filetools.Rsync)
	case "robocopy":
		return acting(filetools.Robocopy)
	case "xcopy":
		return acting(filetools.Xcopy)
	case "tee", "gtee":
		return acting(filetools.Tee)
	case "truncate", "gtruncate":
		return acting(filetools.Truncate)
	case "touch", "chmod":
		return acting(filetools.ChangeAttributes)
	case "dd", "gdd", "dcfldd", "dc3dd":
		return acting(filetools.Dd)
	case "sed", "gsed":
		return eval.Command{
			Kind: eval.Acts, Run: texttools.Sed,
			Needs: func(arg string) bool { return mayEditInPlace(arg) || sedscript.MayAct(arg) },
		}
	case "split", "gsplit":
		return acting(filetools.Split)
	case "patch", "gpatch":
		return acting(filetools.Patch)
	case "curl":
		return eval.Command{Kind: eval.Acts, Run: filetools.Curl, Needs: curlMayWrite}
	case "wget":
		return eval.Command{Kind: eval.Acts, Run: filetools.Wget, Needs: wgetMayWrite}
	case "sqlite-utils":
		return acting(filetools.SqliteUtils)
	case "sqlite3", "sqlite", "litecli":
		return acting(filetools.Sqlite)
	}
	return eval.Command{}
}

func archivers(name string) eval.Command {
	switch name {
	case "tar", "gtar", "bsdtar", "jar":
		return eval.Command{Kind: eval.Acts, Run: filetools.Tar, Needs: tarMayWrite}
	case "unzip":
		return acting(filetools.Unzip)
	case "zip":
		return acting(filetools.Zip)
	case "7z", "7za", "7zz", "7zr":
		return acting(filetools.SevenZip)
	case "gzip", "gunzip", "pigz", "unpigz", "bzip2", "bunzip2", "xz", "unxz", "zstd", "unzstd", "lz4", "brotli":
		return eval.Command{
			Kind: eval.Acts, Run: filetools.Compress,
			Needs: func(arg string) bool { return arg == "--force" || hasShortOption(arg, "f") },
		}
	}
	return eval.Command{}
}

// incidentalWriters is the part of the command table for programs that remove or replace files beside their main job,
// in a way that no row of the table of programs can say.
func incidentalWriters(name string) eval.Command {
	switch name {
	case "gio":
		return eval.Command{Kind: eval.Acts, Run: filetools.Gio, Needs: func(arg string) bool { return wordset.Has("trash remove move copy", arg) }}
	case "cmake":
		return eval.Command{Kind: eval.Acts, Run: filetools.Cmake, Needs: func(arg string) bool { return arg == "-E" }}
	case "userdel", "deluser":
		return acting(filetools.DeleteUser)
	case "ssh-keygen":
		return acting(filetools.SshKeygen)
	case "osascript":
		return acting(filetools.Osascript)
	case "rails", "manage.py", "django-admin", "artisan", "sail":
		return eval.Command{Kind: eval.Acts, Run: runners.FrameworkConsole, Needs: runners.IsConsoleCommand}
	case "lftp":
		return acting(runners.Lftp)
	case "go":
		return eval.Command{
			Kind: eval.Acts, Run: runners.GoRun,
			Needs: func(arg string) bool { return languages.IsGoFile(arg) || runners.NamesListedPackage(arg) },
		}
	case "java":
		return eval.Command{Kind: eval.Acts, Run: runners.LaunchListed, Needs: runners.NamesListedProgram}
	case "php":
		return acting(runners.PHP)
	}
	return eval.Command{}
}

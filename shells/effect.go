package shells

import "rmguard/shells/paths"

// EffectKind says what a command does to its target.
type EffectKind uint8

// The kinds of effect.
const (
	Delete    EffectKind = iota
	Move                 // away from Target
	Overwrite            // replaces or rewrites a file's contents, so the old ones are lost
	Change               // appends to a file, or sets its mode or times, and loses nothing
	Wipe                 // writes to or formats a raw disk
	Git                  // a git command in a form that can destroy work
	Run                  // a program that the caller asked to see
	Opaque               // text with a delete word that will run and cannot be read
)

func (k EffectKind) String() string {
	return [...]string{"delete", "move", "overwrite", "change", "wipe", "git", "run", "opaque"}[k]
}

// Effect is one thing that a command may do. Each is judged alone.
type Effect struct {
	Source string // the part of the command or script that does it
	Script string // the script already on disk that holds Source; "" for the command itself
	Line   int    // in Script

	// Target is, for a Run, the database file that holds all that the program can lose, if that is known. An Overwrite of
	// it follows.
	Target Target
	// Destination is where a Move puts its target, if that is known.
	Destination string
	// Text is an Overwrite's new contents, which may hold Unknown, or why an Opaque effect cannot be read.
	Text string
	// From is the canonical path of the file, tree or archive on disk that an Overwrite lays over its target, if known.
	From string

	// The small fields stand together, since a long script's effects are most of its memory.

	Kind      EffectKind
	Recursive bool
	OnlyEmpty bool // like rmdir, it fails on a folder that holds anything
	Shreds    bool // the contents are meant to be beyond recovery
	// StaysOnFileSystem is true of a delete that does not go into a mount point, as with rm --one-file-system.
	StaysOnFileSystem bool
	// Unlinks is true when an Overwrite is sure to put a new file under the name, as mv does, so that a hard link keeps
	// the old contents. Otherwise the file may be written in place, and only a copy keeps them.
	Unlinks bool
	// Edits is true when an Overwrite makes the new contents from the old, as sed -i and formatters do.
	Edits bool
	// Perhaps is true when the target is only a bound on what an Overwrite replaces: a formatter changes few of the
	// files that it is given, and an archive that cannot be listed may hold none of them. A Delete with it is a guess at
	// the target of another Delete, and is there to be saved, not judged.
	Perhaps bool

	Call    *Invocation // of Git and Run
	Earlier []Step      // of Git
	// ReadFile reads a file as Call would see it, so also one written earlier in the command.
	ReadFile func(typed string) (string, bool)
}

// Target is what an effect acts on.
type Target struct {
	// Path is canonical, with its links resolved as the command would. It is "" when no folder is known.
	Path string
	Kind paths.Kind // what Path is now
	// Inside means that the target is something unknown below Path, at any depth.
	Inside bool
	// Matched is true when a wildcard or search led to the target.
	Matched bool
	// UnknownCwd is true when Path is "" only because the working folder is not known.
	UnknownCwd bool
	// ListedBy, if set beside Inside, is a read-only git command that prints the targets, or more, one to a line.
	ListedBy *Invocation
	// Pick, if set, says that the target is not Path but the entries below it that a wildcard or search selects. A tree
	// or archive that is laid over Path selects the entries that it holds too. An Overwrite replaces the files and links
	// among them, and a selected folder only if it is Recursive.
	Pick *Selection

	// Name is a pattern for the target's last name, when Path is "" or Inside is set.
	Name string

	// Cwd is the working folder of the step, if that is known and Path is "" only because the name is not.
	Cwd string
	// Note says how the command gets here, when that is not plain: "`$OUT` is not set, so this can be `/*`".
	Note string
}

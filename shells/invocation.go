package shells

// Unknown stands in an argument, or in standard input, for text that could not be worked out. No real argument can
// hold it.
const Unknown = "\x00"

// Invocation is a program as it would be started, with wrappers, quoting and variables resolved.
type Invocation struct {
	Program string   // without folder or .exe, in lower case
	Args    []string // after the program; wildcards are left as typed
	Stdin   string   // what a pipe, heredoc or redirection feeds it
	Dir     string   // its canonical working folder; "" if unknown
	// Env holds the NAME=value pairs that the command itself sets for it.
	Env []string
	// NewDir is true when Dir does not exist yet and the command makes it.
	NewDir bool
	// Elsewhere is true inside a container, where Dir and file arguments do not name this machine's files.
	Elsewhere bool
}

// Certainty says how sure it is that an earlier step has taken place.
type Certainty uint8

// The certainties, weakest first.
const (
	MayHaveRun Certainty = iota // only on some of the ways to here, or it failed, as left of ||
	HasRun                      // on every way to here, with either outcome, as left of ;
	Succeeded                   // on every way to here, as left of &&
)

// Step is an earlier git invocation of the same command.
type Step struct {
	*Invocation
	Certainty Certainty
}

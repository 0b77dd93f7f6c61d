// Package programs is the table of programs that lose data in one of a few common ways, a row for each way.
//
// The rows are constants, so nothing is built when a process starts. The package reads a command line against them and
// says which arguments matter; the analyzer turns that into effects. After changing a row, run go generate here: it
// writes index.go and the list in docs/reference/programs.md.
package programs

//go:generate go test -run IsCurrent -update

// Row says what one program does to one place, and when.
//
// A set of words is one string, with "|" or a space between them. An option with "=value" stands for that value alone.
// Long options are compared without regard to case and dashes, so "--outDir" is also "--out-dir".
type Row struct {
	// Command is the program and its subcommands, each with its other names: "gsutil cp|rsync". The rows of a program
	// stand together and spell its names alike.
	Command string
	Does    Action
	Path    Place
	From    Place // the source of Mirrors and Copies

	// When lists what must all be on the command line, options or words: "-d|--delete --force" is one of the first two,
	// and the third.
	When   string
	Unless string // options or words with which the row does nothing
	Valued string // other options that take a value, which is then no operand
	Chdir  string // options that give the folder to run in

	// Names and Keeps are patterns for the only names that are affected, and for those that are left alone. An option
	// among them stands for its values.
	Names, Keeps string

	// Fires is a command in which the row applies, and Spares is one like it in which it does not. A test runs both.
	Fires, Spares string
	// Checked is true if what the row says was found in the manual, help text or source of its first program.
	Checked bool
}

// Place says where a command line names a path. The first of these that is given counts.
type Place struct {
	Option   string
	Operand  Operand
	Variable string // of the environment
	Default  string // paths, with a space between them

	// Input is true if the paths are the lines of standard input instead.
	Input bool
	// IsTemplate is true if the program fills in each %(field)s of the path.
	IsTemplate bool
	// InProject is true if the program does this only to a path below its working folder.
	InProject bool
}

// Operand picks among the operands that follow the subcommands.
type Operand uint8

// The ways to pick operands.
const (
	First Operand = iota + 1
	Second
	Last // of at least two
	Every
	AllButFirst
	AllButLast
)

// Action is what a program does to a row's Path.
type Action uint8

// The actions.
const (
	Removes        Action = iota // with all that is in it
	Empties                      // deletes what is in the folder
	Mirrors                      // deletes what From lacks, and copies the rest over it
	Sweeps                       // searches the folder, and deletes some of its files
	Cleans                       // deletes what the program's own records do not hold
	MovesAway                    // to somewhere else, such as an archive or a bucket
	Copies                       // From, a file or a tree, over it or into it
	Writes                       // replaces the file
	Fills                        // may replace any file in the folder
	Rewrites                     // the file, or some files in the folder, in place
	WipesDisk                    // if it is a raw disk
	DestroysVolume               // whatever its name is
	RunsElsewhere                // Path is no path, but a command for a shell on another machine
	PrintsCache                  // prints a folder that the program fills again by itself
	ListsFiles                   // prints some of the files in the folder
	PrintsPath                   // prints Path
)

// Prints reports whether an action only prints.
func (a Action) Prints() bool { return a >= PrintsCache }

// Group is the rows on one subject.
type Group struct {
	Title string
	Rows  []Row
}

// Groups is the whole table.
func Groups() []Group { return groups[:] }

var groups = [...]Group{
	{"JavaScript scaffolders", scaffolders},
	{"JavaScript builds and tests", javascriptBuilds},
	{"JavaScript package managers and formatters", javascriptTools},
	{"Python", python},
	{"Go and Rust", goAndRust},
	{"Java and .NET", javaAndDotnet},
	{"Ruby and PHP", rubyAndPHP},
	{"Other toolchains", toolchains},
	{"Sites and documentation", sites},
	{"Syncing, restoring and remote shells", syncing},
	{"Duplicate finders and cleaners", cleaners},
	{"Version control", versionControl},
	{"Editors and text tools", textTools},
	{"Converters and downloaders", converters},
	{"Dumps and keys", dumpsAndKeys},
	{"Disks and volumes", disks},
}

// Package shells is the vocabulary shared by the analyzer and its callers: the dialects that it reads and the effects
// that it finds.
package shells

// Dialect is the syntax of a command. It is independent of path style: Git Bash is Bash on Windows paths.
type Dialect uint8

// The dialects.
const (
	Bash Dialect = iota // also dash and sh
	Zsh
	PowerShell
	Cmd
	Python
	JavaScript
	Ruby
	Perl
)

// ParseDialect reads the value of a --shell option.
func ParseDialect(name string) (Dialect, bool) {
	switch name {
	case "posix", "bash", "sh", "dash":
		return Bash, true
	case "zsh":
		return Zsh, true
	case "powershell", "pwsh":
		return PowerShell, true
	case "cmd":
		return Cmd, true
	}
	return Bash, false
}

// IsPOSIX reports whether d is Bash or Zsh.
func (d Dialect) IsPOSIX() bool { return d <= Zsh }

// IsShell reports whether d is a shell rather than a programming language.
func (d Dialect) IsShell() bool { return d <= Cmd }

func (d Dialect) String() string {
	return [...]string{"posix", "zsh", "powershell", "cmd", "python", "javascript", "ruby", "perl"}[d]
}

package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"rmguard/shells/paths"
)

const maxOutput = 64 << 20

// The ways in which git gives no answer, as opposed to answering with an error.
var (
	ErrMissing = errors.New("git is not on the PATH")
	ErrLate    = errors.New("git did not answer in time")
	errTooLong = errors.New("git's answer is too long")
)

// Runner asks git questions that change nothing. It may be used from several goroutines.
type Runner struct {
	system      paths.OS
	program     string
	environment []string
}

// Find makes the runner for a machine, which need not have git.
func Find(m paths.Machine) Runner {
	return Runner{system: m.OS(), program: Program(m), environment: Environment(m)}
}

// Question is one run of git.
type Question struct {
	Dir      string
	Args     []string
	Input    string
	Deadline time.Time
	// AtTop keeps git from looking for a repository above Dir.
	AtTop bool
}

// Answer is what git printed.
type Answer struct {
	Stdout, Stderr string
	Succeeded      bool
}

// Ask runs git, with its hooks and its file monitor off. An error means that there is no answer.
func (r Runner) Ask(q Question) (Answer, error) {
	if r.program == "" {
		return Answer{}, ErrMissing
	}
	running, cancel := context.WithDeadline(context.Background(), q.Deadline)
	defer cancel()
	options := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	process := exec.CommandContext(running, r.system.Native(r.program), append(options, q.Args...)...)
	process.Dir = r.system.Native(q.Dir)
	process.Env = r.environment
	if q.AtTop {
		process.Env = append(slices.Clip(process.Env), "GIT_CEILING_DIRECTORIES="+r.system.Native(r.system.Parent(q.Dir)))
	}
	if q.Input != "" {
		process.Stdin = strings.NewReader(q.Input)
	}
	var stdout, stderr boundedText
	process.Stdout, process.Stderr = &stdout, &stderr
	process.WaitDelay = 100 * time.Millisecond // a child of git's may keep the pipes open
	err := process.Run()

	state := process.ProcessState
	switch {
	case err != nil && running.Err() != nil:
		return Answer{}, ErrLate
	case stdout.isFull:
		return Answer{}, errTooLong
	case state == nil:
		return Answer{}, err
	case !state.Exited():
		return Answer{}, fmt.Errorf("git ended with %s", state)
	case state.Success() && err != nil:
		return Answer{}, err
	}
	answer := Answer{Stdout: stdout.text.String(), Stderr: stderr.text.String(), Succeeded: state.Success()}
	if !answer.Succeeded && answer.Stderr == "" {
		answer.Stderr = state.String()
	}
	return answer, nil
}

type boundedText struct {
	text   strings.Builder
	isFull bool
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxOutput {
		b.isFull = true
		return 0, errTooLong
	}
	return b.text.Write(data)
}

// Records splits output in which a NUL ends each item.
func Records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// Program finds git, or returns "". Relative folders on the PATH are passed over, since they would run a file of the repository.
func Program(m paths.Machine) string {
	system := m.OS()
	search, set := m.Getenv("PATH")
	name, separator := "git", ":"
	if system == paths.Windows { // Git Bash finds its own git without the PATH
		programs, _ := m.Getenv("ProgramFiles")
		name, separator, search = "git.exe", ";", search+";"+programs+`\Git\cmd`
	} else if !set {
		search = "/usr/local/bin:/usr/bin:/bin"
	}
	for dir := range strings.SplitSeq(search, separator) {
		if dir = strings.Trim(dir, `"`); system.IsAbs(dir) {
			program := system.Join(system.Clean(dir), name)
			kind := m.Lstat(program).Kind
			if kind == paths.File || kind == paths.Link && paths.Resolve(m, dir, program, true).Kind == paths.File {
				return program
			}
		}
	}
	return ""
}

// Environment keeps only what git needs to start and to find the user's settings. The rest forbids the index lock and
// the fetches of a partial clone.
func Environment(m paths.Machine) []string {
	env := []string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0"}
	for name := range strings.FieldsSeq(`PATH HOME XDG_CONFIG_HOME GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GIT_EXEC_PATH
		SUDO_UID TMPDIR LD_LIBRARY_PATH DEVELOPER_DIR SystemRoot USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA ProgramData TEMP`) {
		if value, set := m.Getenv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return append(env, harmlessEnvironment(SettingsInEnvironment(m.Getenv))...)
}

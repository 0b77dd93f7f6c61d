package wayback

import (
	"errors"
	"runtime/debug"
	"strings"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/history"
	"rmguard/hook/migrate"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/store/catalog"
)

const (
	// storePatience is how long a command waits for a collection to end.
	storePatience = 30 * time.Second
	// archiveMemory is where the collector starts. Most commands never get there.
	archiveMemory = 160 << 20
)

// archive is the open store, for a command that reads the past or goes back to it.
type archive struct {
	*console.Console
	*record.Recorder
	asker rewind.Asker
	// hasWarned keeps a failure of the store from being told once for each path.
	hasWarned bool
}

// Here is the setting of the current folder.
func Here() *record.Setting {
	cwd := currentFolder()
	return record.Locate(host.Machine(), cwd, cwd)
}

// PrepareStore lays out the store, brings in an earlier release's, and raises the shields.
func PrepareStore(con *console.Console) error {
	s := Here()
	if err := retain.Health(s.Layout, s.Settings.Limits.UndoReserveMiB); err != nil {
		return err
	}
	return withArchive(con, func(*archive) error { return nil })
}

// withArchive first brings in what the hook has saved, and what an earlier release has.
func withArchive(con *console.Console, use func(*archive) error) error {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(archiveMemory)
	r, err := Here().Open(catalog.Shared, time.Now().Add(storePatience))
	if err != nil {
		return err
	}
	defer r.Close()
	ar := &archive{Console: con, Recorder: r, asker: askerOf(con, r.Setting)}
	ar.warn("some entries are not shown", migrate.Newer(r.Layout))
	if migrate.IsDue(r.Layout) {
		stop := sayIfSlow(con, "Bringing in what an earlier release has saved")
		err := migrate.Run(r)
		stop()
		ar.warn("what an earlier release has saved is not shown yet", err)
	}
	ar.warn("the latest calls are not shown yet", r.Absorb())
	return use(ar)
}

func askerOf(con *console.Console, s *record.Setting) rewind.Asker {
	if con.Chat != nil {
		return rewind.Asker{Agent: con.Chat.Agent, Session: con.Chat.Session}
	}
	return rewind.AskerOf(s, term.IsTerminal(con.In))
}

// warn goes on without something, since a store that cannot be written must not stand between a person and their files.
func (ar *archive) warn(without string, err error) {
	if err != nil && !ar.hasWarned {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		ar.Err.Printf("rmguard: %s: %s\n", without, rule.Printable(cause))
		ar.hasWarned = true
	}
}

const sinceLastPoint = "what has changed since the last point is not shown"

// project returns the one around the current folder, with a point of what has changed in it.
func (ar *archive) project() *history.Project {
	project := history.ProjectHere(ar.Recorder)
	stop := sayIfSlow(ar.Console, "Looking at the project")
	err := project.Look()
	stop()
	ar.warn(sinceLastPoint, err)
	return project
}

// viewOf returns the past of a typed path, under the spelling that has one.
func (ar *archive) viewOf(typed string) (first *history.View) {
	spellings := history.Spellings(ar.Machine, ar.Machine.OS().Clean(AbsolutePath(typed)))
	for _, file := range spellings {
		lines, err := history.LinesOf(ar.Recorder, file, true)
		ar.warn(sinceLastPoint, err)
		view := history.Load(ar.Recorder, lines, file, 0)
		if len(spellings) == 1 || len(view.Losses()) > 0 {
			return view
		}
		if first == nil {
			first = view
		}
	}
	return first
}

func atOf(typed string) history.At {
	typed = strings.TrimSpace(typed)
	return history.At{Text: typed, Time: when.Moment(typed, time.Now())}
}

// no says why a command has nothing to give, and returns its exit code. Any other error stays as it is.
func (ar *archive) no(err error) error {
	isNo := errors.Is(err, rewind.ErrNothingSaved) || errors.Is(err, rewind.ErrDidNotExist)
	if !isNo {
		return err
	}
	ar.Err.Printf("rmguard: %s. `rmguard history --all` shows what is saved.\n", rule.Printable(err.Error()))
	return console.ExitStatus(console.ExitNo)
}

// timeOf words a time: for a person as they would say it, and for a program in full.
func timeOf(out term.Output, nanoseconds int64) string {
	if out.Terminal {
		return when.Relative(time.Unix(0, nanoseconds), time.Now())
	}
	return time.Unix(0, nanoseconds).Format(time.DateTime)
}

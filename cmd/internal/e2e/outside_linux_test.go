package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

func TestPlacesThatAreNamedOrListedComeBack(t *testing.T) {
	a := newActor(t, `cd; put work/argument/f work/option/f work/cd/f work/env/f work/url.db work/link/f work/unnamed/f \
			kept/f kept/raw/f protected/f frozen/f .config/skipped/f .cache/tool/f
		ln -s ../work/link project/data
		printf 'STORE=~/work/env\nDATABASE_URL="sqlite:///%s/work/url.db"\n' "$HOME" >project/.env
		for pair in protect=protected read_only=frozen skip=kept/raw skip=.config/skipped; do
			rmguard config set "${pair%=*}" --add "$HOME/${pair#*=}"
		done
		rmguard keep kept`)
	if a == nil {
		return
	}
	for _, c := range []struct {
		command, file string
		isKept        bool
	}{
		{"./tool ~/work/argument", "work/argument/f", true},
		{"./tool --out=../work/option", "work/option/f", true},
		{"cd ~/work/cd && tool", "work/cd/f", true},
		{"./tool", "work/env/f", true},
		{"./tool", "work/url.db", true},
		{"./tool", "work/link/f", true},
		{"./tool", "kept/f", true},
		{"./tool", "protected/f", true},
		{"./tool", "frozen/f", true},
		{"./tool", "work/unnamed/f", false},
		{"./tool", "kept/raw/f", false},
		{"./tool", ".config/skipped/f", false},
		{"./tool ~/.cache/tool", ".cache/tool/f", false},
	} {
		file := home + "/" + c.file
		text := read(t, file)
		forModel, _ := a.turn(c.command, "rm "+file)
		output, code := start(t, "rmguard", "restore", file, "--yes")
		if isTold := strings.Contains(forModel, "deleted ~/"+c.file); isTold != c.isKept || (code == 0) != c.isKept {
			t.Errorf("%s: the model heard %q, and restore said: %s", c.file, forModel, output)
		} else if c.isKept {
			holds(t, file, text)
		}
	}

	status := run(t, 0, "rmguard", "status")
	for _, want := range []string{"places you list, 3 files", "places a project names", "dot files", "rmguard keep PATH"} {
		mentions(t, status, want)
	}
}

func TestThePersonIsToldOfANamedPlaceThatIsTooLarge(t *testing.T) {
	a := newActor(t, "put ~/films/a.raw; truncate -s 4G ~/films/a.raw; mkdir ~/mail ~/Music; cd ~/mail; seq 5100 | xargs touch")
	if a == nil {
		return
	}
	_, forPerson := a.turn("./tool ~/films", "true")
	mentions(t, forPerson, "left out 1 file, such as ~/films/a.raw (it is too large)")
	_, forPerson = a.turn("./tool ~/mail", "true")
	mentions(t, forPerson, "such as ~/mail (it holds too many files)")
	_, forPerson = a.turn("./tool ~/films", "true")
	silent(t, forPerson)
	status := run(t, 0, "rmguard", "status")
	mentions(t, status, home+"/films/a.raw (it is too large)")
	mentions(t, status, home+"/Music")
}

func TestARewindOutsidePutsBackOnlyWhatWasLost(t *testing.T) {
	a := newActor(t, "cd; put .config/app/gone .config/app/later .zshrc .bashrc .config/other/persons")
	if a == nil {
		return
	}
	gone, zshrc := read(t, home+"/.config/app/gone"), read(t, home+"/.zshrc")
	a.prompt("set it up")
	a.runs("./installer", "cd; rm .config/app/gone .config/app/later; echo new >.zshrc; echo added >>.bashrc; put .config/app/made")
	person(t, "rm ~/.config/other/persons")
	a.stop()
	person(t, "echo made anew >~/.config/app/later")

	plan := run(t, 1, "rmguard", "rewind", "--yes")
	holds(t, home+"/.config/app/gone", gone)
	holds(t, home+"/.zshrc", zshrc)
	holds(t, home+"/.config/app/later", "made anew\n")
	if mentions(t, read(t, home+"/.bashrc"), "added"); !exists(home+"/.config/app/made") || exists(home+"/.config/other/persons") {
		t.Error(plan)
	}
	for _, listed := range []string{".bashrc", "app/made", "app/later"} {
		mentions(t, plan, listed)
	}
}

const busyTurns = 12

// keepBusy rewrites state as editors and browsers do, until stop is called.
func keepBusy(t *testing.T) (stop func()) {
	random := rand.New(rand.NewPCG(1, 2))
	write := func(file string) {
		testkit.Put(t, home+"/"+file, fmt.Sprintf("%x %x\n", random.Uint64(), random.Uint64()))
	}
	round := 0
	once := func() {
		for file := range strings.FieldsSeq(`.config/Code/User/globalStorage/state.vscdb .config/Code/User/workspaceStorage/a/state.json
			.config/google-chrome/Default/Bookmarks .mozilla/firefox/a/sessionstore.js .config/Browser/Default/Preferences
			.config/Browser/Default/Favicons .config/Browser/Default/Sessions .local/state/nvim/shada .local/state/editor/recent .viminfo .claude.json
			.config/editor/windows.xml`) {
			write(file)
		}
		write(".config/editor/session.new")
		_ = os.Rename(home+"/.config/editor/session.new", home+"/.config/editor/session.json")
		round++
		write(fmt.Sprint(".local/share/editor/autosave/", round))
		_ = os.Remove(fmt.Sprint(home, "/.local/share/editor/autosave/", round-3))
	}
	once()
	done := make(chan bool)
	var writer sync.WaitGroup
	writer.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(30 * time.Millisecond):
				once()
			}
		}
	})
	return func() {
		close(done)
		writer.Wait()
	}
}

func TestABusyEditorAndBrowserGetNoLineAndNoRewind(t *testing.T) {
	a := newActor(t, "")
	if a == nil {
		return
	}
	stop := keepBusy(t)
	for i := range busyTurns {
		time.Sleep(50 * time.Millisecond)
		forModel, forPerson := a.turn("./suite", fmt.Sprintf("echo %d >>main.c; sleep 0.1", i))
		silent(t, forModel, forPerson)
	}
	stop()
	state := func() (all string) {
		for _, name := range []string{".config", ".mozilla", ".local", ".viminfo", ".claude.json"} {
			all += testkit.Snapshot(t, home+"/"+name, true)
		}
		return all
	}
	before := state()
	for range busyTurns {
		if plan := run(t, 0, "rmguard", "rewind", "--yes"); state() != before {
			t.Fatal(plan)
		}
	}
	holds(t, project+"/main.c", "committed\n")
}

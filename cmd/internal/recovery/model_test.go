package recovery

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 6, "how many random histories each model test plays")

// model plays a random history, and keeps a plain copy of every state.
type model struct {
	*world
	*rand.Rand
	// isTight says that the store is too small for all, so that an answer may say what it lacks.
	isTight bool
	states  []state
	// owners has the prompt of the turn that wrote each word, or "".
	owners map[string]string
	// justWritten holds the files in which an edit by hand could be taken for a formatter's.
	justWritten map[string]bool
	steps       []string
	count       int
}

// state is the project before the entry with a text, or at a time or a checkpoint.
type state struct {
	entry, at string
	tree      tree
}

func playSeeds(t *testing.T, play func(m *model)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &model{world: parallel(t), Rand: rand.New(rand.NewPCG(seed, 1)), owners: map[string]string{}, justWritten: map[string]bool{}}
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(m.steps, "\n"))
				}
			}()
			if seed%2 == 0 {
				m.makeRepository()
			}
			for range 8 {
				if name := m.name(); m.isFree(name) {
					m.write(name, m.text(""))
				}
			}
			play(m)
		})
	}
}

func (m *model) note(words ...any) {
	m.steps = append(m.steps, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (m *model) unique(prefix string) string {
	m.count++
	return fmt.Sprint(prefix, m.count)
}

func (m *model) name() string {
	parts := []string{"a", "b", "c d", "é"}
	name := parts[m.IntN(len(parts))]
	for range m.IntN(3) {
		name += "/" + parts[m.IntN(len(parts))]
	}
	return name + []string{"", ".txt", ".md"}[m.IntN(3)]
}

// isFree reports whether a file can be made under a name.
func (m *model) isFree(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(m.path(folder)); err == nil && !info.IsDir() {
			return false
		}
	}
	return !m.has(name)
}

func (m *model) word(owner string) string {
	word := m.unique("w") + "."
	m.owners[word] = owner
	return word + "\n"
}

func (m *model) text(owner string) (text string) {
	for range 12 {
		text += m.word(owner)
	}
	return text
}

// pick returns a name that is there, or "".
func (m *model) pick(isWanted func(name string, f file) bool) string {
	all := m.tree()
	maps.DeleteFunc(all, func(name string, f file) bool { return !isWanted(name, f) || name == ".gitignore" })
	if len(all) == 0 {
		return ""
	}
	return strings.TrimSuffix(slices.Sorted(maps.Keys(all))[m.IntN(len(all))], "/")
}

func isText(_ string, f file) bool {
	return f.mode.IsRegular() && strings.HasPrefix(f.text, "w") && len(f.text) < 1000
}

func anything(string, file) bool { return true }

func (m *model) edited(name, owner string) string {
	lines := strings.SplitAfter(m.read(name), "\n")
	place := m.IntN(len(lines) - 1)
	return strings.Join(slices.Replace(lines, place, place+m.IntN(2), m.word(owner)), "")
}

// change does one random thing to the project.
func (m *model) change(owner string) {
	isOpen := func(name string) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(m.justWritten)), func(written string) bool {
			return owner == "" && (strings.HasPrefix(written, name) || strings.HasPrefix(name, written))
		})
	}
	fresh, text, some := m.name(), m.pick(isText), m.pick(anything)
	isFresh, hasText, hasSome := m.isFree(fresh) && isOpen(fresh), text != "" && isOpen(text), some != "" && isOpen(some)
	switch kind := m.IntN(12); {
	case kind < 2 && isFresh:
		m.note("  make", fresh)
		m.write(fresh, m.text(owner))
	case kind < 6 && hasText:
		m.note("  edit", text)
		m.write(text, m.edited(text, owner))
	case kind == 6 && hasSome:
		m.note("  remove", some)
		m.remove(some)
	case kind == 7 && hasSome && isFresh && m.has(path.Dir(fresh)) && !strings.HasPrefix(fresh, some+"/"):
		m.note("  move", some, fresh)
		m.move(some, fresh)
	case kind == 8 && hasText && runtime.GOOS != "windows":
		m.note("  chmod", text)
		m.must(os.Chmod(m.path(text), []os.FileMode{0o600, 0o644, 0o755}[m.IntN(3)]))
	case kind == 9 && isFresh && m.has(path.Dir(fresh)) && runtime.GOOS != "windows":
		m.note("  link", fresh)
		m.must(os.Symlink("nowhere"+m.unique(""), m.path(fresh)))
	case kind == 10 && isFresh:
		m.note("  mkdir", fresh)
		m.must(os.MkdirAll(m.path(fresh), 0o755))
	case kind == 11 || m.isTight:
		name := fmt.Sprint("large", m.IntN(2))
		if info, err := os.Lstat(m.path(name)); isOpen(name) && (err != nil || info.Mode().IsRegular()) {
			m.note("  rewrite", name)
			m.write(name, noise(m.Uint64(), 300<<10+m.IntN(150<<10)))
		}
	}
}

// call is one of an agent's, of any sort.
func (m *model) call(agent *world, owner string) {
	before := m.tree()
	switch text, some, fresh := m.pick(isText), m.pick(anything), m.name(); m.IntN(6) {
	case 0:
		if text != "" {
			m.note(owner, "writes", text)
			agent.agentWrites(text, m.edited(text, owner))
			m.justWritten[text] = true
		}
	case 1:
		if m.isFree(fresh) {
			m.note(owner, "writes", fresh)
			agent.agentWrites(fresh, m.text(owner))
			m.justWritten[fresh] = true
		}
	case 2:
		if some != "" && len(before) > 6 {
			m.note(owner, "removes", some)
			agent.agentRemoves(some)
			m.justWritten[some] = true
		}
	default:
		command := m.unique("./tool ")
		m.note(owner, "runs", command)
		m.states = append(m.states, state{entry: command, tree: before})
		agent.shell(command, func() {
			for range 1 + m.IntN(3) {
				m.change(owner)
			}
		})
	}
}

func (m *model) beginTurn(agent *world) (prompt string) {
	prompt = m.unique("turn ")
	m.note(prompt, "of", agent.session)
	m.states = append(m.states, state{entry: prompt, tree: m.tree()})
	agent.prompt(prompt)
	return prompt
}

func (m *model) wholeTurn() {
	prompt := m.beginTurn(m.world)
	for range 1 + m.IntN(3) {
		m.call(m.world, prompt)
	}
	m.end()
	if clear(m.justWritten); m.IntN(3) == 0 {
		m.states = append(m.states, state{at: now(), tree: m.tree()})
	}
}

// goBack runs a command that changes the project, and checks that redo could take it back.
func (m *model) goBack(args ...string) (said string, code int) {
	before := m.tree()
	said, code = m.try(append(args, "--yes")...)
	m.note("rmguard", args, "exits", code, "\n", said)
	after := m.tree()
	if !maps.Equal(before, after) && m.IntN(2) == 0 {
		m.note(m.run("redo", "--yes"))
		m.wantTree(before, "after the redo")
		again, _ := m.try(append(args, "--yes")...)
		m.note(again)
		m.wantTree(after, "after going back again")
	}
	return said, code
}

// ask checks one answer about an earlier state.
func (m *model) ask() {
	want := m.states[m.IntN(len(m.states))]
	if want.at == "" {
		if want.at = m.idOf(want.entry); want.at == "" {
			return
		}
	}
	m.note("asks for", want.entry, want.at)
	var got tree
	var said string
	var code int
	switch names := slices.Sorted(maps.Keys(want.tree)); m.IntN(3) {
	case 0:
		got, said, code = m.copyAt(want.at)
	case 1:
		said, code = m.goBack("rewind", "--at", want.at)
		got = m.tree()
	default:
		if len(names) == 0 {
			return
		}
		name := names[m.IntN(len(names))]
		said, code = m.goBack("restore", name, "--at", want.at)
		isOther := func(other string, _ file) bool {
			_, wasThere := want.tree[other]
			return !wasThere || other != name && (!strings.HasSuffix(name, "/") || !strings.HasPrefix(other, name))
		}
		got, want.tree = m.tree(), maps.Clone(want.tree)
		maps.DeleteFunc(got, isOther)
		maps.DeleteFunc(want.tree, isOther)
	}
	isInTheWay := strings.Contains(said, "no longer a folder") || strings.Contains(said, "it holds other files")
	if wrong := got.differences(want.tree); code == 0 && len(wrong) > 0 {
		m.Fatalf("exit code 0, but\n%s\n%s", strings.Join(wrong, "\n"), said)
	} else if code != 0 && !isInTheWay && (!m.isTight || !strings.Contains(said, "room")) {
		m.Fatalf("exit code %d\n%s", code, said)
	}
}

func TestEachAnswerEqualsThePlainCopyOrSaysWhatItLacks(t *testing.T) {
	playSeeds(t, func(m *model) {
		if m.isTight = m.IntN(2) == 0; m.isTight {
			m.configure("undo_keep_mib = 2")
		}
		m.wholeTurn()
		for range 24 {
			switch m.IntN(7) {
			case 0:
				m.note("by hand")
				m.change("")
			case 1:
				name := m.unique("point ")
				if _, code := m.try("checkpoint", name); code == 0 {
					m.states = append(m.states, state{at: name, tree: m.tree()})
				}
			case 2, 3:
				m.wholeTurn()
			default:
				m.ask()
			}
		}
	})
}

var wordPattern = regexp.MustCompile(`w\d+\.`)

func wordsIn(t tree) map[string]bool {
	words := map[string]bool{}
	for name, f := range t {
		for _, word := range wordPattern.FindAllString(f.text, -1) {
			words[word] = words[word] || isText(name, f)
		}
	}
	return words
}

// rewindTurn checks that a rewind takes all of a turn's words if it says so, and never anyone else's.
func (m *model) rewindTurn(prompt string, isAlone bool) {
	id, before := m.idOf(prompt), wordsIn(m.tree())
	if id == "" {
		return
	}
	_, code := m.goBack("rewind", id)
	after := wordsIn(m.tree())
	for word, isThere := range before {
		if isThere && !after[word] && m.owners[word] != prompt {
			m.Fatalf("rewinding %s took %s of %q", prompt, word, m.owners[word])
		}
		if isAlone && code == 0 && after[word] && m.owners[word] == prompt {
			m.Fatalf("rewinding %s left %s", prompt, word)
		}
	}
}

func TestARewindNeverTakesWhatIsNotItsOwn(t *testing.T) {
	playSeeds(t, func(m *model) {
		agents := []*world{m.world, m.other()}
		for range 4 {
			prompts := []string{m.beginTurn(agents[0]), m.beginTurn(agents[1])}
			firstStep := len(m.steps)
			for range 7 {
				switch who := m.IntN(2); m.IntN(8) {
				case 0, 1:
					m.note("by hand")
					m.change("")
				case 2:
					m.note("both run programs")
					agents[who].program(func() { agents[1-who].program(func() { m.change("unsure") }) })
				case 3:
					if name := m.pick(isText); name != "" {
						m.note(prompts[who], "writes", name, "while the other's program runs")
						agents[1-who].program(func() { agents[who].agentWrites(name, m.edited(name, prompts[who])) })
						m.justWritten[name] = true
					}
				default:
					m.call(agents[who], prompts[who])
				}
			}
			agents[0].end()
			agents[1].end()
			clear(m.justWritten)
			m.note("by hand")
			m.change("")
			// What someone else has moved away is no longer where the turn put it.
			isMoved := slices.ContainsFunc(m.steps[firstStep:], func(step string) bool { return strings.HasPrefix(step, "move ") })
			m.rewindTurn(prompts[m.IntN(2)], !isMoved)
		}
	})
}

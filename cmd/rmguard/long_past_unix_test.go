//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook/event"
	"rmguard/hook/record"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

// longPast records many turns in one process, which would take the hook too long.
type longPast struct {
	*desk
	// commits gets the same history, for git fast-import.
	commits io.Writer

	points, versions, bytes int

	random *rand.Rand
	names  []string
	lines  map[string][]string
}

const vanishedPhrase = "we agreed to keep the old prices"

func newLongPast(d *desk, commits io.Writer) *longPast {
	return &longPast{desk: d, commits: commits, random: rand.New(rand.NewPCG(1, 2)), lines: map[string][]string{}}
}

// ownHome is this machine with no environment, and another home.
type ownHome struct {
	paths.Machine
	home string
}

func (m ownHome) Home() string { return m.home }

func (m ownHome) Getenv(name string) (string, bool) {
	if name == "HOME" {
		return m.home, true
	}
	return "", false
}

// make has the first file hold vanishedPhrase for a while near the start.
func (p *longPast) make(points, bytes int) {
	const callsInTurn, pointsInTurn = 9, 2 + 2*9
	p.write(p.names)
	setting := record.Locate(ownHome{host.Machine(), p.home}, p.project, p.project)
	calls := points / pointsInTurn * callsInTurn
	for call := 0; call < calls; {
		r, err := setting.Open(catalog.Shared, time.Time{})
		p.check(err)
		lines, err := r.Timelines([]string{setting.Root}, "one")
		p.check(err)
		take := func(at event.Event, claims, looksAt []string) {
			point := &timeline.Point{Event: at, Claims: claims}
			p.check(r.Take(r.At(lines[0], point, looksAt, time.Time{}), time.Now(), time.Time{}))
			p.points++
		}
		turn := event.Event{ID: event.NewID(), Kind: event.Turn, Agent: "claude", Session: "one", Cwd: p.project, Text: fmt.Sprint("Task ", call/callsInTurn+1)}
		turn.Turn = turn.ID
		take(turn, nil, []string{""})
		for range callsInTurn {
			call++
			changed := p.change(call, calls, bytes/calls*call)
			begun := turn
			begun.ID, begun.Kind, begun.Text = event.NewID(), event.Call, "apply_patch "+changed[0]
			take(begun, changed, nil)
			p.write(changed)
			take(begun.End(0), nil, changed)
		}
		take(turn.End(0), nil, nil)
		r.Close()
	}
}

// change edits files until the versions add up to a size, and now and then deletes one.
func (p *longPast) change(call, calls, bytes int) (changed []string) {
	marked, isMarkedTaken := p.names[0], call <= calls/25
	for size := p.bytes; size < bytes || len(changed) == 0; {
		name := p.names[p.random.IntN(len(p.names))]
		if !slices.Contains(changed, name) && (name != marked || !isMarkedTaken) {
			changed, size = append(changed, name), size+p.editSomewhere(name)
		}
	}
	switch last := len(p.names) - 1; {
	case call == calls/50:
		changed, p.lines[marked] = append(changed, marked), slices.Insert(p.lines[marked], 20, "// "+vanishedPhrase+"\n")
	case call == calls/25:
		changed, p.lines[marked] = append(changed, marked), slices.Delete(p.lines[marked], 20, 21)
	case call%200 == 0:
		delete(p.lines, p.names[last])
		changed, p.names = append(changed, p.names[last]), p.names[:last]
	}
	return slices.Compact(slices.Sorted(slices.Values(changed)))
}

func (p *longPast) check(err error) {
	if err != nil {
		p.Fatal(err)
	}
}

func (p *longPast) readSources(count int) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	p.check(err)
	sources := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	p.check(fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || entry.IsDir() || strings.Contains(name, "vendor/") {
			return err
		}
		if info, _ := entry.Info(); info.Size() > 8<<10 && info.Size() < 200<<10 {
			p.names = append(p.names, name)
		}
		return nil
	}))
	p.random.Shuffle(len(p.names), func(i, j int) { p.names[i], p.names[j] = p.names[j], p.names[i] })
	p.names = p.names[:count]
	for _, name := range p.names {
		text, err := fs.ReadFile(sources, name)
		p.check(err)
		p.lines[name] = slices.Collect(strings.Lines(string(text)))
	}
}

// editSomewhere replaces a few runs of a file's lines with those of another, and returns its size.
func (p *longPast) editSomewhere(name string) (size int) {
	someRun := func(lines []string) (start, end int) {
		start = p.random.IntN(len(lines))
		return start, min(start+1+p.random.IntN(6), len(lines))
	}
	for range 1 + p.random.IntN(3) {
		other := p.lines[p.names[1+p.random.IntN(len(p.names)-1)]]
		from, to := someRun(other)
		start, end := someRun(p.lines[name])
		p.lines[name] = slices.Concat(p.lines[name][:start], other[from:to], p.lines[name][end:])
	}
	for _, line := range p.lines[name] {
		size += len(line)
	}
	return size
}

func (p *longPast) write(names []string) {
	commit := bufio.NewWriter(p.commits)
	fmt.Fprintf(commit, "commit refs/heads/main\ncommitter dev <dev@example.invalid> %d +0000\ndata 0\n", 1e9+int64(p.points))
	for _, name := range names {
		text, was := strings.Join(p.lines[name], ""), p.text(name)
		if text == was {
			continue
		}
		p.edit(edits{name: text})
		if text == "" {
			fmt.Fprintf(commit, "D %s\n", name)
			continue
		}
		fmt.Fprintf(commit, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text)
		p.versions, p.bytes = p.versions+1, p.bytes+len(text)
	}
	p.check(commit.Flush())
}

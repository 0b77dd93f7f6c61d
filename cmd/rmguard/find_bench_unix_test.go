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
	"testing"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook/event"
	"rmguard/hook/record"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

const vanishedPhrase = "we agreed to keep the old prices"

// BenchmarkFind compares `rmguard find` with `git log --all -i -G` on one history of 10,000 points, whose versions add up to
// 1 GiB. The files are 600 of Go's own sources. Each call edits a few of them in a few places, and is a commit for git.
func BenchmarkFind(b *testing.B) {
	d := newDesk(b)
	repository := filepath.Join(d.home, "history.git")
	git := func(args ...string) *exec.Cmd {
		return d.command(testkit.Need(b, "git"), append([]string{"--git-dir", repository}, args...)...)
	}
	timed(b, git("init", "-q", "--bare"))
	importer := git("fast-import", "--quiet")
	commits, _ := importer.StdinPipe()
	if err := importer.Start(); err != nil {
		b.Fatal(err)
	}
	past := longPast{desk: d, commits: commits}
	past.make(10_000, 1<<30)
	_ = commits.Close()
	if err := importer.Wait(); err != nil {
		b.Fatal(err)
	}
	timed(b, git("repack", "-adfq"))
	b.Logf("%d points, %d versions, %d MiB", past.points, past.versions, past.bytes>>20)

	for _, c := range []struct{ name, phrase string }{{"common", "return nil"}, {"vanished", vanishedPhrase}, {"nowhere", "the error is in the other function"}} {
		b.Run(c.name, func(b *testing.B) {
			var firsts, totals []time.Duration
			for b.Loop() {
				first, total := timed(b, d.command("rmguard", "find", c.phrase))
				firsts, totals = append(firsts, first), append(totals, total)
			}
			gitFirst, gitTotal := timed(b, git("log", "--all", "--oneline", "-i", "-G", c.phrase))
			if isNowhere := c.name == "nowhere"; isNowhere != (firsts[0] == 0) || isNowhere != (gitFirst == 0) {
				b.Fatalf("the first hit came after %s, and git's after %s", firsts[0], gitFirst)
			}
			median := func(times []time.Duration) time.Duration { return slices.Sorted(slices.Values(times))[len(times)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(median(firsts).Milliseconds()), "ms-to-first-hit")
			b.ReportMetric(float64(median(totals).Milliseconds()), "ms-in-all")
			b.ReportMetric(median(totals).Seconds()/gitTotal.Seconds(), "x-git")
		})
	}
}

// timed gives 0 for the first output of a program that has none.
func timed(b *testing.B, program *exec.Cmd) (first, total time.Duration) {
	out, _ := program.StdoutPipe()
	began := time.Now()
	if err := program.Start(); err != nil {
		b.Fatal(err)
	}
	if n, _ := out.Read(make([]byte, 1)); n > 0 {
		first = time.Since(began)
	}
	_, _ = io.Copy(io.Discard, out)
	if err := program.Wait(); err != nil && program.ProcessState.ExitCode() != exitNo {
		b.Fatal(program, err)
	}
	return first, time.Since(began)
}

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

func (p *longPast) make(points, bytes int) {
	const callsInTurn, pointsInTurn = 9, 2 + 2*9
	p.random, p.lines = rand.New(rand.NewPCG(1, 2)), map[string][]string{}
	p.readSources(600)
	p.write(p.names)
	setting := record.Locate(ownHome{host.Machine(), p.home}, p.project, p.project)
	calls, edited := points/pointsInTurn*callsInTurn, p.names[0]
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
			var changed []string
			for size := p.bytes; size < bytes/calls*call; {
				name := p.names[p.random.IntN(len(p.names))]
				if !slices.Contains(changed, name) && name != edited {
					changed, size = append(changed, name), size+p.editSomewhere(name)
				}
			}
			switch {
			case call == calls/50:
				p.lines[edited] = slices.Insert(p.lines[edited], 20, "// "+vanishedPhrase+"\n")
			case call == calls/25:
				p.lines[edited] = slices.Delete(p.lines[edited], 20, 21)
			case call%200 == 0:
				last := len(p.names) - 1
				changed = append(changed, p.names[last])
				delete(p.lines, p.names[last])
				p.names = p.names[:last]
			}
			if changed = append(changed, edited); call > calls/25 {
				edited = changed[0] // from now on it is edited like any other
			}
			changed = slices.Compact(slices.Sorted(slices.Values(changed)))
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

package manual

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	udiff "github.com/aymanbagabas/go-udiff"

	"rmguard/cmd/internal/when"
	"rmguard/testdata/testkit"
)

var rewrite = flag.Bool("rewrite", false, "put the examples' real output into the pages")

// TestExamples runs each page's console blocks in order, on a machine of its own, and compares the output. What happens
// between them stands in a comment that starts with "<!-- example", a step a line:
//
//	you: COMMAND     the person runs it
//	prompt: TEXT     a turn starts
//	agent: CALL      a command, or Write PATH
//	end:             the turn ends
//	before: TIME     all since the last such step happened just before then
//	save: PATH       the person saves the page's TOML block there
//
// A block of the kind "text said" holds rmguard's answer to the last step.
func TestExamples(t *testing.T) {
	results := t.TempDir()
	if enter(t, results) {
		for _, name := range append([]string{"README.md"}, taskPages...) {
			t.Run(name, func(t *testing.T) {
				written, err := os.ReadFile(filepath.Join("/opt/pages", name))
				if err != nil {
					t.Fatal(err)
				}
				testkit.WriteFile(t, filepath.Join("/opt/results", name), replay(newMachine(t), string(written)))
			})
		}
		return
	}
	for _, name := range append([]string{"README.md"}, taskPages...) {
		real, _ := os.ReadFile(filepath.Join(results, name))
		if varying.ReplaceAllString(string(real), "") == varying.ReplaceAllString(page(t, name), "") {
			continue
		}
		if *rewrite {
			testkit.WriteFile(t, filepath.Join(testkit.Root(), name), string(real))
		} else {
			t.Errorf("%s is out of date; run this test with -rewrite\n%s", name, udiff.Unified("page", "real", page(t, name), string(real)))
		}
	}
}

var (
	id      = regexp.MustCompile(`\b[0-9a-f]{8}\b`)
	varying = regexp.MustCompile(id.String() + `|allow [a-z2-9]{6}\b|\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?`)
	example = regexp.MustCompile("(?ms)^(<!-- example|```console|```text said)\n(.*?)^(-->|```)$")
)

// replay returns the page with the real output in its blocks.
func replay(m *machine, page string) string {
	r := replayer{m, page, map[string]string{}}
	return example.ReplaceAllStringFunc(page, func(block string) string {
		parts := example.FindStringSubmatch(block)
		start, body, end := parts[1], parts[2], parts[3]
		switch start {
		case "```console":
			body = r.console(body)
		case "```text said":
			body = r.noteIDs(body, m.said+"\n")
		default:
			for line := range strings.Lines(body) {
				r.step(strings.TrimSpace(line))
			}
		}
		return start + "\n" + body + end
	})
}

type replayer struct {
	*machine
	page    string
	realIDs map[string]string // by the id that the page shows
}

func (r replayer) step(line string) {
	switch who, what, _ := strings.Cut(line, ":"); who {
	case "you":
		r.must(what)
	case "prompt":
		r.prompt(strings.TrimSpace(what))
	case "agent":
		r.agent(strings.TrimSpace(what))
	case "end":
		r.endTurn()
	case "before":
		r.backdate(when.Moment(what, time.Now()))
	case "save":
		_, block, _ := strings.Cut(r.page, "```toml\n")
		block, _, _ = strings.Cut(block, "```")
		testkit.WriteFile(r.t, absolute(strings.TrimSpace(what)), block)
	default:
		r.t.Fatalf("unknown step: %s", line)
	}
}

func (r replayer) console(body string) (real string) {
	for _, exchange := range strings.Split("\n"+body, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(exchange, "\n")
		line = id.ReplaceAllStringFunc(line, func(written string) string { return r.realIDs[written] })
		output, exit := r.run(line)
		if exit > 1 {
			r.t.Errorf("%s: exit code %d\n%s", line, exit, output)
		}
		real += "$ " + line + "\n" + r.noteIDs(shown, output)
	}
	return real
}

func (r replayer) noteIDs(shown, real string) string {
	written := id.FindAllString(shown, -1)
	for i, realID := range id.FindAllString(real, len(written)) {
		r.realIDs[written[i]] = realID
	}
	return real
}

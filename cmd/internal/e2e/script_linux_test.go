package e2e

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// step is one tool call that the model makes.
type step struct {
	command   string
	extra     object // more arguments
	tool      string // another tool than the shell
	namespace string // of the tool, in the API that has them
	input     string // the text for a tool that takes no JSON
	before    func() // runs when the model is about to make the call
	task      []step // what the subagent that this step starts will do; it ends the script
}

// model plays a script: a request that holds n new tool results gets step n, and the last gets "done".
type model struct {
	client client

	mu      sync.Mutex
	steps   []step
	earlier int      // how many results came from earlier turns; -1 until this turn's first request
	told    []string // this turn's results, as JSON
	heard   strings.Builder
}

// serve starts the model, until the test ends or stop is called. Give it a script before each prompt.
func (c client) serve(t *testing.T) (m *model, stop func()) {
	t.Helper()
	listener, err := net.Listen("tcp", modelAddress)
	if err != nil {
		t.Fatal(err)
	}
	m = &model{client: c}
	server := &http.Server{Handler: m}
	go func() { _ = server.Serve(listener) }()
	stop = func() { _ = server.Close() }
	t.Cleanup(stop)
	return m, stop
}

// script sets the steps of the next turn.
func (m *model) script(steps ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps, m.earlier, m.told = steps, -1, nil
	m.heard.Reset()
}

// results returns what the model has been told after each step of this turn.
func (m *model) results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.told
}

// requests returns all that the model has been sent in this turn.
func (m *model) requests() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard.String()
}

func (m *model) hear(body []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard.Write(body)
}

type call struct{ id, tool, namespace, arguments, input string }

var sessionID = regexp.MustCompile(`session ID (\d+)`)

func (m *model) next(r request, results []string) *call {
	if len(r.Input) == 0 && !strings.Contains(string(r.Tools), `"`+m.client.tool+`"`) {
		return nil // A side request, such as one for a title.
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.earlier < 0 || m.earlier > len(results) {
		m.earlier = len(results)
	}
	id := fmt.Sprint("call_", len(results))
	if results = results[m.earlier:]; len(results) >= len(m.told) {
		m.told = results
	}
	if len(results) >= len(m.steps) {
		return nil
	}
	s := m.steps[len(results)]
	if s.before != nil {
		s.before()
	}
	if s.task != nil {
		m.steps = s.task
	}
	c, arguments := &call{id: id, tool: s.tool, namespace: s.namespace, input: s.input}, object{}
	if s.tool == "" {
		c.tool, arguments = m.client.tool, m.client.arguments(s.command)
	}
	maps.Copy(arguments, s.extra)
	c.arguments = encode(arguments)
	if running := sessionID.FindStringSubmatch(strings.Join(results, "")); running != nil {
		c.arguments = strings.ReplaceAll(c.arguments, `"$SESSION"`, running[1])
	}
	return c
}

// outcome is what came of one headless run.
type outcome struct {
	told     []string // what the model was told after each step
	output   string   // what the client printed
	requests string   // all that the model was sent
}

// session runs the client once, in a new session, and returns what the model was told after each step.
func (c client) session(t *testing.T, steps ...step) []string {
	t.Helper()
	return c.turn(t, prompt, steps...).told
}

// resumed returns the client as it goes on with its last session.
func (c client) resumed() client {
	c.argv = slices.Insert(slices.Clone(c.argv), slices.Index(c.argv, prompt), c.resumeBefore...)
	c.argv = append(c.argv, c.resume...)
	return c
}

// turn runs the client once, with a prompt. With no steps it may fail, as some clients do when a prompt is swallowed.
func (c client) turn(t *testing.T, text string, steps ...step) outcome {
	t.Helper()
	m, stop := c.serve(t)
	defer stop()
	m.script(steps...)
	argv := slices.Clone(c.argv)
	argv[slices.Index(argv, prompt)] = text
	output, code := start(t, argv...)
	if told := m.results(); len(told) != len(steps) || code != 0 && len(steps) > 0 {
		t.Fatalf("exit code %d, and the model got %d results for %d steps: %q\n%s", code, len(told), len(steps), told, output)
	}
	return outcome{m.results(), output, m.requests()}
}

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/cmd/internal/host"
	"rmguard/hook/agent"
	"rmguard/testdata/testkit"
)

// The listener is this binary in the place of rmguard's programs. It notes what hook/agent reads in a client's
// payloads, and answers with these texts.
const (
	listenerVariable = "RMGUARD_TEST_LISTENER"
	listenerLog      = "/tmp/listener.jsonl"
	printCaller      = "/tmp/caller" // a program that prints what agent.Caller says
	withThePrompt    = "context for the prompt"
	withTheResult    = "context for the result of "
)

// notedCall is one payload about a call.
type notedCall struct {
	agent.Action
	Kind  agent.ToolKind
	After bool
}

func init() {
	switch os.Getenv(listenerVariable) {
	case "":
		return
	case "rmguard-hook":
		fmt.Print(listenToCall(os.Stdin).Stdout)
	case "rmguard":
		event, _ := agent.ReadEvent(host.Machine(), os.Stdin, agent.Name(os.Args[2]), agent.EventKind(os.Args[3]), os.Getwd)
		fmt.Print(event.Proceed(withThePrompt, "a line for the person").Stdout)
	default:
		name, session, _ := agent.Caller(host.Machine())
		fmt.Printf("caller %s %s.\n", name, session)
	}
	os.Exit(0)
}

func listenToCall(payload io.Reader) agent.Reply {
	var entry agent.Entry
	if at := slices.Index(os.Args, "--agent"); at > 0 {
		entry.Agent = agent.Name(os.Args[at+1])
	}
	call := new(agent.Call)
	if problem := call.Read(payload, entry, nil); problem != "" {
		return call.Agent().Deny(string(problem))
	}
	action := call.Action(host.Machine(), os.Getwd)
	if log, err := os.OpenFile(listenerLog, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, encode(notedCall{action, call.Kind, call.After}))
	}
	return call.Context(withTheResult+action.Text(), "a line for the person")
}

// listen installs rmguard, and puts the listener in its place.
func listen(t *testing.T) {
	t.Helper()
	run(t, 0, "rmguard", "install")
	for _, path := range []string{home + "/.rmguard/bin/rmguard-hook", home + "/.rmguard/bin/rmguard", printCaller} {
		_ = os.Remove(path)
		testkit.WriteFile(t, path, "#!/bin/sh\n"+listenerVariable+"="+filepath.Base(path)+` exec /opt/test "$@"`+"\n")
	}
}

// noted returns the payloads that the listener has had about the calls with a text.
func noted(t *testing.T, text string) (calls []notedCall) {
	t.Helper()
	for line := range strings.Lines(read(t, listenerLog)) {
		var call notedCall
		if err := json.Unmarshal([]byte(line), &call); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(call.Text(), text) {
			calls = append(calls, call)
		}
	}
	return calls
}

package main

import (
	"io"
	"testing"
)

func TestAnInputThatStaysOpenIsNotWaitedForLong(t *testing.T) {
	t.Parallel()
	const sent = `{"hook_event_name":"Stop"}`
	stdin, agent := io.Pipe()
	defer agent.Close()
	go func() { _, _ = io.WriteString(agent, sent) }()
	if got := readPayload(stdin); string(got) != sent {
		t.Errorf("got %q", got)
	}
}

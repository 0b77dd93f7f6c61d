//go:build unix

package main

import "testing"

func TestACommandToPasteSpellsWhatWouldActOnATerminal(t *testing.T) {
	const name, spelled = "a\x1bb", `$'a\033b'`
	d := newDesk(t)
	d.put(name, "text")
	d.want(d.run("checkpoint", name), "rewind --at "+spelled)
	d.want(d.run("forget", name, "--yes"), "skip --add "+spelled)
}

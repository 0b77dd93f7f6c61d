package plan

import "testing"

func TestAnEntryWithoutArgumentsCountsAsTheHooks(t *testing.T) {
	const before = `{"hooks":{"Stop":[{"hooks":[{"command":"C:/Users/dev/.rmguard/bin/rmguard.exe","args":[]}]}]}}`
	if !weakensHook("settings.json", before, `{"hooks":{}}`) || weakensHook("settings.json", before, " "+before) {
		t.Error("its removal is not told from a change of layout")
	}
}

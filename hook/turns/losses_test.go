package turns

import (
	"testing"

	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

func TestAContentHasArrivedWhateverBecomesOfItsOtherCopies(t *testing.T) {
	file := &timeline.Node{Stat: disk.Stat{Kind: disk.File, Size: 4}, Content: catalog.Sum([]byte("text"))}
	copied := history.Change{Change: timeline.Change{Before: &timeline.Node{}, After: file}}
	touched := history.Change{Change: timeline.Change{Before: file, After: file}}
	replaced := &timeline.Node{Stat: disk.Stat{Kind: disk.File}}
	if !arrivalsOf([]history.Change{copied, touched}).has(file, replaced) {
		t.Error("a file that was copied first counts as lost")
	}
	if arrivalsOf([]history.Change{touched}).has(file, replaced) {
		t.Error("a file that was only touched counts as an arrival")
	}
}

package checkpoint

import (
	"reflect"
	"testing"
	"time"

	"rmguard/hook/store"
)

type older struct {
	Facts   Facts
	Changes []*Change
}

type newer struct {
	Facts   Facts
	Changes []*Change
	Added   string
}

func example() older {
	file := State{Kind: File, Held: true, Racy: true, Mode: 0o640, Size: 3, Modified: -1, Changed: 2, Inode: 1 << 63, Ref: store.Ref{Size: 3}}
	return older{
		Facts{Generation: 300, Logged: []int{1, 2}, Tracked: []string{"\xff\n", ""}, TooSlowAt: time.Unix(5, 6), Top: State{Kind: Folder}},
		[]*Change{{"a", file, State{Kind: Link, Target: "b"}, true}, {Path: "c", After: file}},
	}
}

func TestARecordComesBackAsItWas(t *testing.T) {
	if got, err := Decode[older](Encode(example())); err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARecordMayGainFieldsButNotLoseThem(t *testing.T) {
	if got, err := Decode[newer](Encode(example())); err != nil || len(got.Changes) != 2 {
		t.Errorf("an older record gave %+v, %v", got, err)
	}
	if _, err := Decode[older](Encode(newer{})); err == nil {
		t.Error("a newer record was read")
	}
}

func TestARecordThatIsCutShortIsAnError(t *testing.T) {
	data := Encode(example())
	for size := range data {
		if got, err := Decode[older](data[:size:size]); err == nil || got.Changes != nil {
			t.Fatalf("%d of %d bytes gave %+v, %v", size, len(data), got, err)
		}
	}
}

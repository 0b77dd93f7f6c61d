package twin

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"
)

func TestWhoStandsBack(t *testing.T) {
	// p and i are the plugin and the installed entry. A capital stands back, + is another event, and a space a long pause.
	for _, arrivals := range []string{"pI", "ppp", "iii", "pIiP", "pIpI", "p+i", "p i", "p iP", "ppIiP"} {
		dir, key, now := t.TempDir(), Key(7), time.Now()
		for at, arrival := range arrivals {
			switch arrival {
			case '+':
				key += slots
			case ' ':
				now = now.Add(lifetime)
			default:
				taken := claim(dir, key, arrival == 'p' || arrival == 'P', func() time.Time { return now })
				if taken != (arrival < 'a') {
					t.Errorf("%q: arrival %d stands back: %v", arrivals, at, taken)
				}
			}
		}
	}
}

func TestOneOfTwoHandlesEachEvent(t *testing.T) {
	dir := t.TempDir()
	claim(dir, 0, true, time.Now)
	for key := Key(1); key <= 200; key++ {
		var handled atomic.Int32
		var sides sync.WaitGroup
		for _, isPlugin := range []bool{true, false} {
			sides.Go(func() {
				if !claim(dir, key, isPlugin, time.Now) {
					handled.Add(1)
				}
			})
		}
		if sides.Wait(); handled.Load() != 1 {
			t.Fatalf("event %d was handled %d times", key, handled.Load())
		}
	}
}

func TestBothHandleAnEventThatCannotBeClaimed(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, fileName), 0o700); err != nil {
		t.Fatal(err)
	}
	if claim(dir, 7, true, time.Now) || claim(dir, 7, false, time.Now) {
		t.Error("one side stood back")
	}
}

func TestTheKeyIgnoresHowAPayloadArrivesAndAllocatesNothing(t *testing.T) {
	const payload = `{"tool_use_id":"1"}`
	slow := Reader{From: iotest.OneByteReader(strings.NewReader(payload))}
	if _, err := io.ReadAll(&slow); err != nil || slow.Key != Key(0).With([]byte(payload)) || slow.Key == Key(0).With([]byte(`{"tool_use_id":"2"}`)) {
		t.Errorf("key %x, %v", slow.Key, err)
	}
	text, buffer := strings.NewReader(""), make([]byte, 64)
	whole := Reader{From: text}
	if allocations := testing.AllocsPerRun(10, func() { text.Reset(payload); _, _ = whole.Read(buffer) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

package consent

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rmguard/shells"
)

var (
	start   = time.Now().Truncate(time.Second)
	request = Request{Command: "TOKEN=abc rm -rf \"é\"\n\xff", Cwd: "/home/dev/app/src", Workspace: "/home/dev/app", Dialect: shells.Zsh}
	refusal = Refusal{Request: request}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func granted(t *testing.T) (dir string) {
	dir = t.TempDir()
	must(t, Grant(dir, refusal, start))
	return dir
}

func TestSuspension(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	must(t, Resume(dir))
	must(t, Suspend(dir, time.Hour, start))
	for after, want := range map[time.Duration]bool{0: true, 59 * time.Minute: true, time.Hour: false, -time.Hour: false} {
		if until, got := SuspendedUntil(dir, start.Add(after)); got != want || got && !until.Equal(start.Add(time.Hour)) {
			t.Errorf("after %v: %v, %v", after, until, got)
		}
	}
	must(t, Resume(dir))
	if _, on := SuspendedUntil(dir, start); on {
		t.Error("still suspended")
	}
	now := strconv.FormatInt(start.UnixMilli(), 10)
	for text, want := range map[string]bool{"1 " + now + ` "1h"`: true, "2 " + now + ` "1h"`: false, "1 " + now + ` "99h"`: false, "1 " + now: false, "": false} {
		must(t, os.WriteFile(suspensionFile(dir), []byte(text), 0o600))
		if _, got := SuspendedUntil(dir, start); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestOfferKeepsTheExactRequest(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	code := Offer(dir, refusal, start)
	if got, err := Find(dir, strings.ToUpper(code), start); got.Request != request {
		t.Errorf("got %+v, %v", got, err)
	}
	if redeemExact(dir, request, "", start) {
		t.Error("an offer is no allowance")
	}
	if _, err := Find(dir, code, start.Add(offerLife)); err == nil || !strings.Contains(err.Error(), "over a day old") {
		t.Errorf("old offer: %v", err)
	}
	if code := Offer(offers(dir).Current, refusal, start); code != "" {
		t.Errorf("code %s for an offer that was not stored", code)
	}
	must(t, os.WriteFile(offers(dir).Current, []byte("2 new format\n1 17 \"torn"), 0o600))
	if _, err := Find(dir, code, start); err == nil || !strings.Contains(err.Error(), "newer rmguard") {
		t.Errorf("newer offer: %v", err)
	}
	if got, err := Find(dir, Offer(dir, refusal, start), start); got.Request != request {
		t.Errorf("after a torn record: %+v, %v", got, err)
	}
}

func TestOffersAreBounded(t *testing.T) {
	dir := t.TempDir()
	var codes []string
	for i := range 30 {
		codes = append(codes, Offer(dir, Refusal{Request: Request{Command: strings.Repeat("x", 64<<10) + strconv.Itoa(i)}}, start))
		if _, err := Find(dir, codes[i], start); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Find(dir, codes[20], start); err == nil {
		t.Error("over twice the ring's size is kept")
	}
}

func TestAllowanceIsExact(t *testing.T) {
	dir := granted(t)
	grant, err := os.ReadFile(filepath.Join(allowanceDir(dir), refusal.Code()))
	must(t, err)
	for _, other := range []Request{
		{Command: request.Command + " ", Cwd: request.Cwd, Dialect: request.Dialect},
		{Command: request.Command, Cwd: "/home/dev", Dialect: request.Dialect},
		{Command: request.Command, Cwd: request.Cwd, Dialect: shells.Cmd},
	} {
		// As if the two codes collided.
		must(t, os.WriteFile(filepath.Join(allowanceDir(dir), Refusal{Request: other}.Code()), grant, 0o600))
		if redeemExact(dir, other, "", start) {
			t.Errorf("allowed %+v", other)
		}
	}
	if redeemExact(dir, request, "", start.Add(AllowanceLife)) || !redeemExact(dir, request, "", start.Add(AllowanceLife-time.Second)) {
		t.Error("the allowance does not last ten minutes")
	}
}

func TestSecondFiring(t *testing.T) {
	for _, c := range []struct {
		first, second string
		after         time.Duration
		want          bool
	}{
		{"a", "a", 5 * time.Second, true},
		{"a", "", 5 * time.Second, true},
		{"", "a", -time.Millisecond, true},
		{"", "", time.Second, true},
		{"a", "b", 0, false},
		{"", "", 3 * time.Second, false},
		{"a", "a", time.Minute, false},
	} {
		dir := granted(t)
		if !redeemExact(dir, request, c.first, start) || redeemExact(dir, request, c.second, start.Add(c.after)) != c.want {
			t.Errorf("%+v", c)
		}
		if redeemExact(dir, request, c.second, start.Add(c.after)) {
			t.Errorf("%+v: a third firing passed", c)
		}
		must(t, Grant(dir, refusal, start))
		if !redeemExact(dir, request, "again", start) {
			t.Errorf("%+v: a new allowance did not work", c)
		}
	}
}

func TestRacingCallsGetOneRun(t *testing.T) {
	for range 10 {
		dir := granted(t)
		var passes [100]atomic.Int32
		var group sync.WaitGroup
		for i := range 200 {
			group.Go(func() {
				if redeemExact(dir, request, strconv.Itoa(i/2), start) {
					passes[i/2].Add(1)
				}
			})
		}
		group.Wait()
		var winners []int32
		for i := range passes {
			if n := passes[i].Load(); n > 0 {
				winners = append(winners, n)
			}
		}
		if len(winners) != 1 || winners[0] != 2 {
			t.Fatalf("firings that passed, by call: %v", winners)
		}
	}
}

func TestAnAllowanceIsInUseOnlyAfterItsClaim(t *testing.T) {
	dir := granted(t)
	if early := InUse(dir, start); len(early) > 0 {
		t.Errorf("before the claim: %+v", early)
	}
	redeemExact(dir, request, "a", start)
	if running := InUse(dir, start.Add(time.Minute)); len(running) != 1 || running[0] != request {
		t.Errorf("after the claim: %+v", running)
	}
	if late := InUse(dir, start.Add(AllowanceLife)); len(late) > 0 {
		t.Errorf("after its life: %+v", late)
	}
}

func redeemExact(dir string, r Request, callID string, now time.Time) bool {
	return redeemAny(dir, func(granted Refusal) bool { return granted.isExactly(r) }, callID, now)
}

package when

import (
	"testing"
	"time"
)

// A Wednesday.
var now = time.Date(2027, 1, 6, 14, 30, 0, 0, time.FixedZone("", 3600))

func TestMoment(t *testing.T) {
	for text, want := range map[string]string{
		"08:55": "01-06 08:55", "8:55": "01-06 08:55", "23:10": "01-05 23:10", "2pm": "01-06 14:00", "9:15 AM": "01-06 09:15", "noon": "01-06 12:00",
		"yesterday": "01-05 14:30", "Yesterday 17:00": "01-05 17:00", "yesterday at noon": "01-05 12:00", "today": "01-06 00:00",
		"monday 9:00": "01-04 09:00", "last wed": "12-30 14:30", "now": "01-06 14:30",
		"10 minutes ago": "01-06 14:20", " an hour  ago": "01-06 13:30", "90m": "01-06 13:00", "1h30m": "01-06 13:00", "2 days": "01-04 14:30",
		"7d": "12-30 14:30", "1 week ago": "12-30 14:30", "2027-01-02": "01-02 00:00", "2027-01-02 14:00": "01-02 14:00",
		"2027-01-02T13:00:00.5Z": "01-02 14:00",
	} {
		if got := Moment(text, now).In(now.Location()).Format("01-02 15:04"); got != want {
			t.Errorf("%q is %s, not %s", text, got, want)
		}
	}
	for _, text := range []string{"", "lunch", "25:00", "-2h", "yesterday evening", "3", "99999999d", "src/main.c", "12345678"} {
		if got := Moment(text, now); !got.IsZero() {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestSinceStartsWithTheDay(t *testing.T) {
	if got, err := Since("yesterday", now); err != nil || got.Format(time.DateTime) != "2027-01-05 00:00:00" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := Since("soon", now); err == nil {
		t.Error("no error")
	}
}

func TestWhatIsShownCanBeTyped(t *testing.T) {
	for age := 2 * time.Second; age < 40*24*time.Hour; age = age * 5 / 4 {
		at := now.Add(-age)
		if shown := Relative(at, now); Moment(shown, now).Sub(at).Abs() > time.Minute {
			t.Errorf("%s is shown as %q, which reads as %s", at, shown, Moment(shown, now))
		}
	}
}

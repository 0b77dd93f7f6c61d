// Package when reads times as people type them, and words them as people say them.
package when

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Examples are for help texts and errors.
const Examples = `2h, 08:55, yesterday, "10 minutes ago" or 2026-01-31`

// Moment reads one point in time. A day's name alone is this time of that day. It returns the zero time for any other text.
func Moment(text string, now time.Time) time.Time { return parse(text, now, false) }

// Since reads the start of a period. A day's name alone is that day's start, and no text is the zero time.
func Since(text string, now time.Time) (time.Time, error) {
	start := parse(text, now, true)
	if start.IsZero() && text != "" {
		return start, fmt.Errorf("--since: %q is not an age or a time such as %s", text, Examples)
	}
	return start, nil
}

func parse(text string, now time.Time, dayStarts bool) time.Time {
	text = strings.TrimSpace(text)
	for _, layout := range [...]string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at
		}
	}
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	if at, isAge := ago(text, now); isAge {
		return at
	}
	if at, isClock := onDay(now, text); isClock && at.After(now) {
		return at.AddDate(0, 0, -1)
	} else if isClock {
		return at
	}
	name, clock, _ := strings.Cut(strings.TrimPrefix(text, "last "), " ")
	day, isDay := dayNamed(name, now)
	switch {
	case !isDay:
		return time.Time{}
	case clock == "" && !dayStarts && name != "today":
		return day
	case clock == "":
		clock = "midnight"
	}
	at, _ := onDay(day, strings.TrimPrefix(clock, "at "))
	return at
}

// ago reads an age: "90m", "1h30m", "7d", "an hour ago".
func ago(text string, now time.Time) (at time.Time, isAge bool) {
	if text == "now" {
		return now, true
	}
	text = strings.TrimSuffix(text, " ago")
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), true
	}
	if article, unit, _ := strings.Cut(text, " "); article == "a" || article == "an" {
		text = "1" + unit
	}
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 16)
	if err != nil {
		return at, false
	}
	switch n := int(count); strings.TrimSuffix(strings.TrimSpace(unit), "s") {
	case "sec", "second":
		return now.Add(-time.Duration(n) * time.Second), true
	case "m", "min", "minute":
		return now.Add(-time.Duration(n) * time.Minute), true
	case "h", "hr", "hour":
		return now.Add(-time.Duration(n) * time.Hour), true
	case "d", "day":
		return now.AddDate(0, 0, -n), true
	case "w", "week":
		return now.AddDate(0, 0, -7*n), true
	}
	return at, false
}

func dayNamed(name string, now time.Time) (day time.Time, isDay bool) {
	if name == "today" {
		return now, true
	}
	for back := 1; back <= 7; back++ {
		day = now.AddDate(0, 0, -back)
		weekday := strings.ToLower(day.Weekday().String())
		if name == "yesterday" || name == weekday || name == weekday[:3] {
			return day, true
		}
	}
	return day, false
}

// onDay reads a time of day.
func onDay(day time.Time, clock string) (at time.Time, isClock bool) {
	clock = strings.NewReplacer("noon", "12:00", "midnight", "0:00", " ", "").Replace(clock)
	for _, layout := range [...]string{"15:04", "15:04:05", "3pm", "3:04pm"} {
		if read, err := time.Parse(layout, clock); err == nil {
			return time.Date(day.Year(), day.Month(), day.Day(), read.Hour(), read.Minute(), read.Second(), 0, day.Location()), true
		}
	}
	return at, false
}

// Relative words a time in a form that Moment reads.
func Relative(at, now time.Time) string {
	isDaysBack := func(days int) bool { return at.Format(time.DateOnly) == now.AddDate(0, 0, -days).Format(time.DateOnly) }
	switch age := now.Sub(at); {
	case age < 0:
	case age < 2*time.Minute:
		return fmt.Sprintf("%d seconds ago", max(int(age.Seconds()), 2))
	case age < time.Hour:
		return fmt.Sprintf("%d minutes ago", int(age.Minutes()))
	case isDaysBack(0):
		return at.Format("today 15:04")
	case isDaysBack(1):
		return at.Format("yesterday 15:04")
	case age < 6*24*time.Hour:
		return at.Format("Monday 15:04")
	}
	return at.Format("2006-01-02 15:04")
}

package wayback

import (
	"fmt"
	"strings"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/apply"
)

// meter shows how far long work has come: on one line at a terminal, and now and then in a log.
type meter struct {
	out   term.Output
	last  time.Time
	width int
}

func (m *meter) isDue() bool {
	interval := time.Second
	if m.out.Terminal {
		interval /= 5
	}
	return time.Since(m.last) >= interval
}

func (m *meter) show(line string) {
	m.last = time.Now()
	if !m.out.Terminal {
		m.out.Printf("%s\n", line)
		return
	}
	m.width = max(m.width, len(line))
	m.out.Printf("\r%-*s", m.width, line)
}

func (m *meter) clear() {
	if m.width > 0 {
		m.out.Printf("\r%s\r", strings.Repeat(" ", m.width))
	}
}

// writing returns the function that shows a restore's progress.
func (m *meter) writing(total apply.Progress) func(apply.Progress) {
	return func(done apply.Progress) {
		if m.isDue() {
			m.show(fmt.Sprintf("%d of %d files, %s of %s", done.Files, total.Files, term.Size(done.Bytes), term.Size(total.Bytes)))
		}
	}
}

// sayIfSlow counts the seconds of work whose size is not known, on a terminal, until stop is called.
func sayIfSlow(con *console.Console, work string) (stop func()) {
	if !con.Err.Terminal {
		return func() {}
	}
	began, ticks, done := time.Now(), time.NewTicker(time.Second/2), make(chan struct{})
	go func() {
		for m := (meter{out: con.Err}); ; {
			select {
			case <-ticks.C:
				m.show(fmt.Sprintf("%s... %.0f s", work, time.Since(began).Seconds()))
			case done <- struct{}{}:
				m.clear()
				close(done)
				return
			}
		}
	}()
	return func() {
		ticks.Stop()
		<-done
		<-done
	}
}

// streaming is withArchive with the output in the pager as it comes. The store is let go while the person still reads.
func streaming(con *console.Console, use func(*archive) error) error {
	if !con.Out.Terminal || !askerOf(con, Here()).IsPerson {
		return withArchive(con, use)
	}
	paged := *con
	out, wait := con.Out.Paged()
	defer wait()
	paged.Out = out
	return withArchive(&paged, use)
}

package main

import (
	"strings"
	"testing"

	"rmguard/cmd/internal/term"
)

func TestDownloadBar(t *testing.T) {
	for terminal, want := range map[bool]string{
		false: "Fetching a.zip\n",
		true:  "Fetching a.zip\rFetching a.zip   50% of 2.0 MB\rFetching a.zip  100% of 2.0 MB\n",
	} {
		var got strings.Builder
		bar := downloadBar{out: term.Output{Writer: &got, Terminal: terminal}, name: "a.zip"}
		bar.start()
		for _, done := range []int64{1e6, 1e6 + 1, 2e6} {
			bar.show(done, 2e6)
		}
		bar.end()
		if got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}

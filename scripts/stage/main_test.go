package main

import (
	"strings"
	"testing"
)

func TestWhatWouldBreakOutOfQuotesIsRefused(t *testing.T) {
	for _, r := range []release{
		{Version: "1.2.3"}, {Version: "v1.2.3", Location: "/it's"}, {Version: "v1.2.3", Location: "/a\nb"}, {Version: "v1.2.3", Download: "/#{1}"},
	} {
		if r.Validate() == nil {
			t.Errorf("%+v was taken", r)
		}
	}
}

func TestAPreReleasesInstallersFetchThatRelease(t *testing.T) {
	t.Chdir("../..")
	scripts, err := (&release{Version: "v1.2.3-rc.1", Location: "/latest", Download: "/its own"}).installScripts()
	if err != nil || len(scripts) != 2 {
		t.Fatal(scripts, err)
	}
	for _, script := range scripts {
		if !strings.Contains(string(script.content), "'/its own'") {
			t.Errorf("%s is not stamped with the release's own address", script.name)
		}
	}
}

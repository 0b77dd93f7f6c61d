package consent

import (
	"runtime"
	"testing"

	"rmguard/testdata/testkit"
)

func TestWindowsBuildUnderWine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("wine is run from Linux")
	}
	t.Log(testkit.Wine{}.RunTests(t, "rmguard/hook/consent", "^Test"))
}

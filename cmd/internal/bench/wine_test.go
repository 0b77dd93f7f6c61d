package bench

import (
	"fmt"
	"runtime"
	"testing"

	"rmguard/testdata/testkit"
)

func TestWindowsBuildUnderWine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("wine is run from Linux")
	}
	t.Log(testkit.Wine{}.RunTests(t, "rmguard/cmd/internal/bench", "^Test"))
}

// BenchmarkUnderWine prints what the Windows build's own bench command reports.
func BenchmarkUnderWine(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("wine is run from Linux")
	}
	wine := testkit.Wine{ReadOnly: map[string]string{testkit.WinePath("C:/rmguard"): testkit.Build(b, "windows")}}
	out, err := wine.Command(b, `C:\rmguard\rmguard.exe`, "bench", "--runs", "100").CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	fmt.Printf("%s", out) // b.Log would cut it to ten lines
}

package verdicts

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func goList(t *testing.T, system string, args ...string) string {
	list := exec.Command("go", append([]string{"list"}, args...)...)
	list.Dir, list.Env = testkit.Root(), append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

const realDisk = "shells/paths/unixdisk"

// The layers, lowest first. A package belongs to the longest prefix that it has.
var layers = []string{"shells/paths", "shells", realDisk, "resolve_", "hook/", "hook", "cmd", "scripts"}

func layerOf(importPath string) (layer int) {
	longest := 0
	for i, prefix := range layers {
		if strings.HasPrefix(importPath, "rmguard/"+prefix) && len(prefix) > longest {
			layer, longest = i, len(prefix)
		}
	}
	return layer
}

func TestImportsRunOneWay(t *testing.T) {
	for line := range strings.Lines(goList(t, "linux", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if layerOf(imported) > layerOf(names[0]) {
				t.Errorf("%s imports %s, which is above it", names[0], imported)
			}
			if layerOf(names[0]) < slices.Index(layers, realDisk) && (imported == "os" || imported == "syscall" || strings.HasPrefix(imported, "os/")) {
				t.Errorf("%s imports %s, instead of asking its Machine", names[0], imported)
			}
			if strings.HasPrefix(imported, "rmguard/resolve_") && names[0] != "rmguard/cmd/internal/host" {
				t.Errorf("%s picks a resolver itself", names[0])
			}
		}
	}
}

func TestTheHookLinksNothingThatIsSlowToStart(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		linked := strings.Fields(goList(t, system, "-deps", "./cmd/rmguard-hook"))
		for _, slow := range []string{"github.com/alecthomas/kong", "github.com/goccy/go-json", "regexp", "net/http", "runtime/cgo"} {
			if slices.Contains(linked, slow) {
				t.Errorf("on %s the hook links %s", system, slow)
			}
		}
	}
}

func TestOnlyThePlanAndItsCallersLinkTheEvaluator(t *testing.T) {
	below := []string{"./hook/config", "./hook/places", "./hook/loss", "./hook/packs", "./hook/gitrules"}
	if slices.Contains(strings.Fields(goList(t, "linux", append([]string{"-deps"}, below...)...)), "rmguard/shells/internal/eval") {
		t.Errorf("one of %v links the evaluator", below)
	}
}

package host

import (
	"testing"

	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

func TestInMemoryDisks(t *testing.T) {
	for top, os := range map[string]paths.OS{"/home/linux": paths.Linux, "/Users/mac": paths.MacOS, "C:/Users/windows": paths.Windows} {
		t.Run(os.Base(top), func(t *testing.T) {
			m := memdisk.New(os, top)
			d := disk{Machine: m, stager: m, top: top, ignoresCase: os != paths.Linux, deny: m.Deny, bind: m.Bind}
			if os == paths.Windows {
				d.shortName = func(path string) string {
					m.ShortName(path, "ALONGF~1")
					return "alongf~1"
				}
			}
			conform(t, d)
		})
	}
}

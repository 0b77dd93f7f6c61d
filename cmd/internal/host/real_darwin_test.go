package host

import (
	"strings"
	"testing"

	"rmguard/shells/paths"
)

func TestMacOS(t *testing.T) { conform(t, realDisk(t, t.TempDir())) }

func TestSystemAliases(t *testing.T) {
	m := Machine()
	for typed, want := range map[string]string{"/tmp": "/private/tmp", "/etc": "/private/etc", "/System/Volumes/Data/Users": "/Users"} {
		if got := paths.Resolve(m, "/", typed, true); got.Path != want || got.Kind != paths.Dir {
			t.Errorf("%s resolves to %+v, want %s", typed, got, want)
		}
	}
	if m.Lstat("/System/Volumes/Data/Users").ID != m.Lstat("/Users").ID {
		t.Error("the two sides of a firmlink differ in identity")
	}
	if !m.IsVolumeRoot("/System/Volumes/Data") || m.IsVolumeRoot("/Users") {
		t.Error("the data volume is a mount point, and a firmlink is not")
	}
	devices, _ := m.List("/dev", 10_000)
	for _, device := range devices {
		isDisk := strings.HasPrefix(strings.TrimPrefix(device.Name, "r"), "disk")
		if isDisk && m.Lstat("/dev/"+device.Name).Kind != paths.BlockDevice {
			t.Errorf("/dev/%s is not taken for a disk", device.Name)
		}
	}
}

//go:build linux

package resolve_linux

import (
	"slices"
	"testing"
)

func TestMountsAreThoseThatCanLoseData(t *testing.T) {
	const table = `/dev/sda1 / ext4 rw,relatime 0 0
//nas/files /srv/my\040site/data cifs rw 0 0
/dev/loop0 /snap/core squashfs ro,nodev 0 0
tmpfs /tmp/user tmpfs rw 0 0
/dev/sdb1 /mnt/covered ext4 rw 0 0
/dev/sdc1 /mnt/covered ext4 ro 0 0
`
	if got, want := mountsIn(table), []string{"/", "/srv/my site/data"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if mounts := (Machine{}).Mounts(); !slices.Contains(mounts, "/proc") {
		t.Errorf("this machine's are %q", mounts)
	}
}

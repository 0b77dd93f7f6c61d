// Package twin keeps an event from being handled twice when Claude Code has both rmguard's plugin and its entries.
//
// Neither side can tell from the settings whether the other will run. So the first to arrive claims the event, and the
// second stands back only on finding that claim. Any fault leads to handling the event, at worst twice.
package twin

import (
	"context"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"rmguard/hook/config"
	"rmguard/shells/paths"
)

// Key stands for a payload, which both sides get with the same bytes.
type Key uint64

// With returns the key of a payload that goes on with data. It is FNV-1a from zero, since hash/fnv would allocate.
func (k Key) With(data []byte) Key {
	for _, b := range data {
		k = (k ^ Key(b)) * 1099511628211
	}
	return k
}

// Reader works out the key of what is read through it.
type Reader struct {
	From io.Reader
	Key  Key
}

func (r *Reader) Read(buffer []byte) (int, error) {
	n, err := r.From.Read(buffer)
	r.Key = r.Key.With(buffer[:max(n, 0)])
	return n, err
}

// The file is a table of claims: a key, its time in milliseconds, and the side.
const (
	fileName  = "claims"
	slots     = 1024
	claimSize = 8 + 8 + 1
	// lifetime is how long the other side may take to start.
	lifetime = 10 * time.Second
	patience = time.Second
)

// IsHandled reports whether the other side has taken the event. If not, the caller must handle it.
func IsHandled(m paths.Machine, key Key) bool {
	if inClaude, _ := m.Getenv("CLAUDECODE"); inClaude == "" {
		return false
	}
	plugin, _ := m.Getenv("CLAUDE_PLUGIN_ROOT")
	dir := config.Dir(m)
	return dir != "" && claim(dir, key, plugin != "", time.Now)
}

func claim(dir string, key Key, isPlugin bool, now func() time.Time) (taken bool) {
	// Only the plugin makes the file, so without it this costs one failed open.
	path, flags, side := filepath.Join(dir, fileName), os.O_RDWR, byte('i')
	if isPlugin {
		flags, side = flags|os.O_CREATE, 'p'
		_ = os.MkdirAll(dir, 0o700)
	}
	table, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return false
	}
	defer table.Close()
	deadline, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(path)
	if locked, _ := lock.TryLockContext(deadline, time.Millisecond); !locked {
		return false
	}
	defer lock.Close()

	var record [claimSize]byte
	at := int64(1+key%slots) * claimSize // Windows's lock bars the first byte.
	_, _ = table.ReadAt(record[:], at)
	order := binary.LittleEndian
	age := now().Sub(time.UnixMilli(int64(order.Uint64(record[8:]))))
	taken = Key(order.Uint64(record[:])) == key && age.Abs() < lifetime && record[16] != side

	// A claim is spent by its first use, so that no repeat of the event is passed over by both sides.
	if record = [claimSize]byte{}; !taken {
		order.PutUint64(record[:], uint64(key))
		order.PutUint64(record[8:], uint64(now().UnixMilli()))
		record[16] = side
	}
	_, err = table.WriteAt(record[:], at)
	return taken && err == nil
}

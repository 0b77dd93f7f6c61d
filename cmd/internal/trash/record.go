//go:build linux || windows

package trash

import (
	"crypto/rand"
	"errors"
	"os"
)

// randomName gives six capitals and digits.
func randomName() string { return rand.Text()[:6] }

// writeNew makes a record under a name that must be free.
func writeNew(path string, contents []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

//go:build unix

package agents

import (
	"errors"
	"os"
	"syscall"
)

// CheckOwner refuses sudo with another user's home: that user could not run the hook or read their own settings.
func (h Host) CheckOwner() error {
	var home syscall.Stat_t
	if os.Geteuid() == 0 && os.Getenv("SUDO_UID") != "" && syscall.Stat(h.Home, &home) == nil && home.Uid != 0 {
		return errors.New(h.Home + " belongs to another user; run this without sudo")
	}
	return nil
}

// Package undo saves what a command is about to delete, and brings it back. It sees the store's entries for agents'
// calls, and never replaces a file. Package history gives every saved version of a path.
package undo

import (
	"rmguard/hook/config"
	"rmguard/hook/store"
)

// Store is the folder of saved deletes.
type Store struct {
	kept   store.Store
	limits config.Limits
}

// Open returns the store in rmguard's folder. It does not touch the disk.
func Open(rmguardDir string, limits config.Limits) Store {
	return Store{store.Open(rmguardDir, limits), limits}
}

// Discard erases an entry. The empty id, of a save that kept nothing, is ignored.
func (s Store) Discard(id string) error {
	if id == "" {
		return nil
	}
	return s.kept.Erase(id)
}

// Purge erases every entry and checkpoint, and returns the number of entries and the size of the store.
func (s Store) Purge() (entries int, bytes int64, err error) { return s.kept.Purge() }

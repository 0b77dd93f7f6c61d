package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/twmb/murmur3"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

// UnreadPath is the file that holds a hard link or a clone.
func (s *Store) UnreadPath(ref Ref) string { return filepath.Join(s.Layout.Unread(), ref.ID.String()) }

// unreadFiles gives the size of each by its name.
func (s *Store) unreadFiles() map[string]int64 {
	sizes := map[string]int64{}
	entries, _ := os.ReadDir(s.Layout.Unread()) // the folder comes with the first of them
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			sizes[entry.Name()] = info.Size()
		}
	}
	return sizes
}

// CheckUnread finds out what size and time can tell. A hard link follows any later write, and is then touched.
func (s *Store) CheckUnread(ref Ref) (isTouched bool, err error) {
	stat, err := disk.Look(s.UnreadPath(ref))
	switch {
	case err != nil:
		return false, err
	case stat.Kind == disk.Absent:
		return false, ErrGone
	case stat.Size < ref.Size:
		return false, catalog.ErrDamaged
	}
	return stat.Size > ref.Size || ref.Modified() != 0 && ref.Modified() != stat.Modified, nil
}

// Adopt gives the store its own name for a file that already is a hard link or a clone in rmguard's folder.
func (s *Store) Adopt(path string, ref Ref) error {
	return s.keepUnread(ref, func(to string) error { return os.Link(path, to) })
}

// LinkConstant keeps a file that never changes, as git's packs do not. It fails across volumes.
func (s *Store) LinkConstant(path string, stat *disk.Stat) (Ref, error) {
	if runtime.GOOS == "windows" { // where a folder that holds such a link has no shield
		return Ref{}, errors.ErrUnsupported
	}
	identity := disk.IdentityOf(path)
	ref := catalog.UnreadRef(stat.Size, 0, murmur3.Sum64(append(wire.Encode(identity.Code), path...)))
	return ref, s.Adopt(path, ref)
}

// Clone keeps a file by sharing its blocks, where the volume can.
func (s *Store) Clone(path string, stat *disk.Stat) (Ref, error) {
	ref := catalog.UnreadRef(stat.Size, stat.Modified, 0)
	return ref, s.keepUnread(ref, func(to string) error { return disk.Clone(path, to) })
}

func (s *Store) keepUnread(ref Ref, create func(to string) error) error {
	to := s.UnreadPath(ref)
	if disk.KindAt(to) == disk.File {
		return nil
	}
	err := disk.InFolder(s.Layout.Unread(), func() error { return create(to) })
	if err != nil && !os.IsExist(err) {
		return err
	}
	return disk.SyncFolder(s.Layout.Unread())
}

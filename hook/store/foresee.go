package store

import "os"

// MayKeep returns the error that a stage's Add would meet in the name itself. It writes nothing.
func MayKeep(path string, fate Fate) error {
	info, err := os.Lstat(path)
	if IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	item, ok, err := Describe(path, info)
	if !ok || item.Kind != File || info.Size() == 0 {
		return err
	}
	if fate.unlinks() && item.owner.known && item.owner.user == os.Getuid() { // its owner may link what they cannot read
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}

//go:build windows

package resolve_windows

import "golang.org/x/sys/windows"

// Mounts lists the drives, and the folders that volumes are mounted in. It opens none of them, so a sleeping disk or an
// empty card reader costs no wait.
func (Machine) Mounts() (mounts []string) {
	var volume [windows.MAX_PATH]uint16
	search, err := windows.FindFirstVolume(&volume[0], uint32(len(volume)))
	if err != nil {
		return nil
	}
	for ; err == nil; err = windows.FindNextVolume(search, &volume[0], uint32(len(volume))) {
		mounts = append(mounts, foldersOf(&volume[0])...)
	}
	_ = windows.FindVolumeClose(search) // it fails only for a handle that is none
	return mounts
}

func foldersOf(volume *uint16) (folders []string) {
	names := make([]uint16, windows.MAX_LONG_PATH)
	var length uint32
	if windows.GetVolumePathNamesForVolumeName(volume, &names[0], uint32(len(names)), &length) != nil {
		return nil
	}
	// Each name ends in a NUL, and an empty one ends the list.
	for start, end := 0, 0; end < len(names) && names[start] != 0; end++ {
		if names[end] == 0 {
			folders = append(folders, grammar.Clean(windows.UTF16ToString(names[start:end])))
			start = min(end+1, len(names)-1)
		}
	}
	return folders
}

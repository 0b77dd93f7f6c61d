package places

import (
	"slices"

	"rmguard/shells/paths"
)

// MountsBelow lists the mount points below a folder that hold something precious. A recursive delete would go on into
// them, though whoever names the folder seldom knows of them.
func (p *Map) MountsBelow(dir string) (below []string) {
	for _, mount := range p.m.Mounts() {
		isBelow := len(mount) > len(dir) && p.os.Within(mount, dir)
		if isBelow && p.m.Lstat(mount).Kind != paths.File && p.folderWorth(mount) == Precious {
			below = append(below, mount)
		}
	}
	return below
}

// isMountedInTemp reports whether a folder is a share or a disk that is only mounted in a temp folder.
func (p *Map) isMountedInTemp(dir string, around paths.Folder) bool {
	isIt := func(mount string) bool { return p.os.Same(mount, dir) }
	return around.Role == paths.Temp && slices.ContainsFunc(p.m.Mounts(), isIt)
}

package capture

import (
	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

// fewNames is up to where looking each name up through a folder's parent costs less than opening the folder.
const fewNames = 24

// parent is the folder that a visitor keeps open, since it mostly goes from one of its children to the next.
type parent struct {
	disk.Listing
	path   string
	isOpen bool
}

func (p *parent) close() {
	if p.isOpen {
		p.Close()
	}
	p.isOpen = false
}

// open opens the folder in hand. With hasSameNames it need not be listed.
func (v *visitor) open(hasSameNames bool) (disk.Listing, error) {
	above, name := timeline.Split(v.job.path)
	if !hasSameNames || len(v.before) > fewNames || name == "" {
		return disk.OpenFolder(v.Timeline.Abs(v.job.path))
	}
	if !v.parent.isOpen || v.parent.path != above {
		v.parent.close()
		listing, err := disk.OpenFolder(v.Timeline.Abs(above))
		if err != nil {
			return listing, err
		}
		v.parent = parent{listing, above, true}
	}
	return v.parent.Below(name)
}

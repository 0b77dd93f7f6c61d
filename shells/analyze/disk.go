package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// isRawDisk knows a disk by its kind, and by its name too, since the hook may not be allowed to see it.
func (e *evaluator) isRawDisk(s *state, t text) bool {
	if name, isDevice := strings.CutPrefix(t.lead(), "/dev/"); isDevice && e.container == nil {
		for prefix := range strings.SplitSeq("sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ dasd nbd root ada da0", " ") {
			if strings.HasPrefix(name, prefix) {
				return true
			}
		}
		if name == "" && len(t) > 1 || strings.HasPrefix(name, "loop") {
			return name == ""
		}
	}
	return slices.ContainsFunc(e.locate(s, t, true), func(place paths.Resolved) bool { return place.Kind == paths.BlockDevice })
}

// wipe reports a write to a disk. A disk whose name is not worked out has no path.
func (e *evaluator) wipe(disk text) {
	path, _ := disk.path()
	e.emit(shells.Effect{Kind: shells.Wipe, Target: shells.Target{Path: path, Kind: paths.BlockDevice, Name: disk.String()}})
}

func dd(e *evaluator, c call) outcome {
	s := c.s
	for _, arg := range c.args {
		if !strings.HasPrefix(arg.lead(), "of=") {
			continue
		}
		name := arg.after(len("of="))
		if rest, underHome := strings.CutPrefix(name.lead(), "~/"); underHome {
			name = concat(e.get(s, "HOME").members().first(), plain("/"+rest), name[1:])
		}
		s = e.write(s, name, unknown("its input"), false)
	}
	return either(e.printUnknown(s))
}

func isDiskTool(name string) bool {
	switch name {
	case "mkfs", "mke2fs", "mkswap", "mkntfs", "mkdosfs", "wipefs", "blkdiscard", "sgdisk", "sfdisk", "fdisk", "gdisk", "parted",
		"cryptsetup", "badblocks", "hdparm", "nvme", "pvcreate", "wipe", "ddrescue":
		return true
	}
	return strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs")
}

func diskTool(e *evaluator, c call) outcome {
	o := getopt(c.args, "")
	says := func(words string) bool {
		return slices.ContainsFunc(c.args, func(t text) bool {
			return slices.ContainsFunc(strings.Fields(t.lead()), func(word string) bool { return inSet(words, word) })
		})
	}
	destroys, disks := !o.has("--help --version"), o.operands
	switch c.name {
	case "wipefs":
		destroys = o.has("-a --all -o --offset") && !o.has("-n --no-act")
	case "sgdisk":
		destroys = o.has("-Z -z -o -d --zap-all --zap --clear --delete") && !o.has("-P --pretend")
	case "sfdisk", "fdisk", "gdisk":
		destroys = o.has("--delete") || e.stdin != nil && !o.has("-l -d -n --list --dump --no-act")
	case "parted":
		destroys = says("mklabel mktable rm")
	case "cryptsetup":
		destroys = says("luksFormat erase luksErase")
	case "badblocks":
		destroys = o.has("-w")
	case "hdparm":
		destroys = o.has("--security-erase --security-erase-enhanced")
	case "nvme":
		destroys = says("format sanitize delete-ns")
	case "ddrescue":
		disks = disks[min(1, len(disks)):]
	case "mke2fs", "mkfs.ext2", "mkfs.ext3", "mkfs.ext4":
		destroys = destroys && c.args.indexOf("-n") < 0
	}
	for _, disk := range disks {
		if destroys && e.isRawDisk(c.s, disk) {
			e.wipe(disk)
		}
	}
	return unknownProgram(e, c)
}

func diskutil(e *evaluator, c call) outcome {
	const verbs = "erasedisk erasevolume reformat zerodisk randomdisk secureerase partitiondisk deletevolume deletecontainer"
	for i, arg := range c.args[:min(2, len(c.args))] {
		disk := c.args[len(c.args)-1]
		if inSet(verbs, strings.ToLower(arg.lead())) && i < len(c.args)-1 && !strings.Contains(disk.String(), "ram://") {
			e.wipe(disk)
		}
	}
	return unknownProgram(e, c)
}

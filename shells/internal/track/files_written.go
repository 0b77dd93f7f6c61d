package track

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// IsRawDisk knows a disk by its kind, and by its name too, since the hook may not be allowed to see it.
func (tr *Tracker) IsRawDisk(s *flow.State, t sym.Text) bool {
	if lead := strings.ToLower(strings.ReplaceAll(t.Lead(), `\`, "/")); strings.HasPrefix(lead, "//./physicaldrive") {
		return true
	}
	if name, isDevice := strings.CutPrefix(t.Lead(), "/dev/"); isDevice && tr.Container == nil {
		switch {
		case isDiskName(name), name == "" && len(t) > 1:
			return true
		case strings.HasPrefix(name, "loop"):
			return false
		}
	}
	return slices.ContainsFunc(tr.Locate(s, t, true), func(place paths.Resolved) bool { return place.Kind == paths.BlockDevice })
}

// isDiskName judges a path below /dev. A folder there that is not known for something else is a volume group.
func isDiskName(name string) bool {
	const prefixes = "sd hd vd xvd nvme mmcblk disk rdisk md dm- dasd nbd root ada da0 pmem rbd drbd bcache zd mtdblock nvd nda vtbd"
	const otherFolders = "shm fd pts tcp udp mqueue hugepages input snd dri bus net usb serial char cpu vfio v4l dvb . .."
	if folder, _, isInFolder := strings.Cut(name, "/"); isInFolder {
		return !wordset.Has(otherFolders, folder) && !strings.HasPrefix(folder, "null")
	}
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Wipe reports a write to a disk. A disk whose name is not worked out has no path.
func (tr *Tracker) Wipe(disk sym.Text) {
	path, _ := disk.Path()
	tr.Emit(shells.Effect{Kind: shells.Wipe, Target: shells.Target{Path: path, Kind: paths.BlockDevice, Name: disk.String()}})
}

// IsSink reports whether writing to a name stores nothing.
func IsSink(file sym.Text) bool {
	name, known := file.Known()
	storesNothing := name == "" || wordset.Has("/dev/null /dev/stderr /dev/stdout /dev/tty", name) || strings.EqualFold(name, "nul")
	return known && storesNothing
}

// Write is a command that puts contents in a file.
func (tr *Tracker) Write(s *flow.State, file, contents sym.Text, appends bool) *flow.State {
	if IsSink(file) {
		return s
	}
	tr.EmitWrite(s, file, contents, appends)
	return tr.RecordWrite(s, file, contents, appends)
}

// EmitWrite is Write for a file whose new contents no later step will need.
func (tr *Tracker) EmitWrite(s *flow.State, file, contents sym.Text, appends bool) {
	effect := shells.Effect{Kind: shells.Overwrite, Text: contents.Argument()}
	if appends {
		effect.Kind = shells.Change
	}
	tr.WriteThrough(s, file, effect)
}

// WriteThrough emits a write to whatever a name leads to, which may be a disk.
func (tr *Tracker) WriteThrough(s *flow.State, file sym.Text, effect shells.Effect) {
	if tr.IsRawDisk(s, file) {
		tr.Wipe(file)
	} else {
		tr.Affect(s, file, effect, true)
	}
}

// MayReplaceIn is a command that puts files in a folder, whose names are not known beyond a filter, which may be nil.
func (tr *Tracker) MayReplaceIn(s *flow.State, dir sym.Text, names *shells.Filter) {
	effect := shells.Effect{Kind: shells.Overwrite, Text: shells.Unknown, Perhaps: true}
	if names != nil {
		tr.AffectFilesBelow(s, dir, names, effect)
		return
	}
	for _, effect.Target = range tr.Targets(s, dir, true) {
		effect.Target.Inside = effect.Target.Inside || effect.Target.Kind == paths.Dir
		effect.Target.Pick = nil
		effect.Target.Name = ""
		if effect.Target.Path == "" || effect.Target.Kind != paths.Absent {
			tr.Emit(effect)
		}
	}
}

// AffectFilesBelow passes over what formatters and generators leave alone: hidden folders and installed packages.
func (tr *Tracker) AffectFilesBelow(s *flow.State, dir sym.Text, names *shells.Filter, effect shells.Effect) {
	skipped := NamesIn([]string{".*", "node_modules"}).And(filters.Kind(paths.Dir))
	filter := filters.PassingOver(skipped).And(names).And(filters.Kind(paths.File))
	for _, found := range tr.Searches(s, dir, shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filter.Taken()}, true) {
		tr.Affect(s, found, effect, true)
	}
}

// NamesIn tests a name against the patterns that programs take for --include and --exclude, and is nil without any.
func NamesIn(patterns []string) (filter *shells.Filter) {
	for _, pattern := range patterns {
		pattern = strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/*")
		pattern = strings.ReplaceAll(strings.TrimSuffix(pattern, "/"), shells.Unknown, "*")
		filter = filter.Or(&shells.Filter{Op: shells.NameIs, Pattern: pattern[strings.LastIndexByte(pattern, '/')+1:]})
	}
	return filter
}

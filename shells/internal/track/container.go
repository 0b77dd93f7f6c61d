package track

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
)

// Container is another machine, which touches this one only through its mounts.
type Container struct{ Mounts []Mount }

// Mount is a folder of this machine that a container can write to.
type Mount struct {
	Host   sym.Text // absolute
	Inside string
}

// addMounted adds what an absolute path in a container is on this machine.
func (f *targetFinder) addMounted(t sym.Text, model shells.Target) {
	inner := f.Container
	t = f.Absolute(nil, t)
	defer func() { f.Container, f.host = inner, false }()
	f.Container, f.host = nil, true
	names := t.TrimRight("/").Split("/")
	for _, m := range inner.Mounts {
		at := sym.Plain(strings.TrimSuffix(m.Inside, "/")).Split("/")
		shared := min(len(at), len(names))
		reaches := true
		for i, name := range names[:shared] {
			reaches = reaches && pattern.Match(name.Pattern(), at[i].Lead()) && !name.Has(sym.Hole, sym.Unique)
		}
		if reaches {
			model.Note = "`" + m.Inside + "` in the container is `" + m.Host.String() + "`"
			f.add(slices.Concat(sym.List{m.Host}, names[shared:]).Join("/"), model)
		}
	}
}

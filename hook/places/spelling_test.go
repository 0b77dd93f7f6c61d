package places_test

import (
	"slices"
	"strings"
	"testing"

	"rmguard/hook/places"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func TestAProjectIsTheSameInAnyCase(t *testing.T) {
	for _, system := range []paths.OS{paths.MacOS, paths.Windows} {
		world := testkit.MemoryWorld(system)
		app := world.Home() + "/code/app"
		typed := strings.ToUpper(app)
		known := places.New(world, typed, typed+"/SRC")
		if !slices.Equal(known.Projects(), []string{app}) || known.Cwd() != app+"/src" {
			t.Errorf("%s is the project %q, and the folder %s", typed, known.Projects(), known.Cwd())
		}
	}
}

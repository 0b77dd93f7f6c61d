package atomicfile_test

import (
	"testing"

	"rmguard/testdata/testkit"
)

func TestWindowsBuildUnderWine(t *testing.T) {
	testkit.Wine{}.RunTests(t, "rmguard/hook/atomicfile", ".")
}

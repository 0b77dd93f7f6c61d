package disk_test

import (
	"testing"

	"rmguard/testdata/testkit"
)

func TestUnderWine(t *testing.T) { testkit.Wine{}.RunTests(t, "rmguard/hook/disk", "OpenForWriting") }

//go:build windows && wine

package testkit

import _ "unsafe" // for go:linkname

// Wine 8 lacks the call that os.RemoveAll tries first, so t.TempDir could not clean up. Go has a switch for its own tests.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }

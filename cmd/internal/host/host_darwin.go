package host

import (
	"rmguard/resolve_darwin"
	"rmguard/shells/paths"
)

// Machine returns this computer. The call costs no system call and no allocation.
func Machine() paths.Machine { return resolve_darwin.Machine{} }

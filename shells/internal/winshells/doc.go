// Package winshells is the front end of PowerShell and cmd, with their cmdlets and builtins, and Windows' rules for a
// command line.
package winshells

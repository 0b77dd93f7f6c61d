// Package resolve_darwin implements paths.Machine on macOS.
package resolve_darwin

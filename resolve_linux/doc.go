// Package resolve_linux implements paths.Machine on Linux.
package resolve_linux

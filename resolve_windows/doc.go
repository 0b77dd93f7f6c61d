// Package resolve_windows implements paths.Machine on Windows.
package resolve_windows

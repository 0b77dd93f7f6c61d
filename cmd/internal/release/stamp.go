// Package release names, fetches, verifies and unpacks rmguard's release archives.
package release

// A release build sets these with -ldflags -X.
var (
	// Version is the release's tag, such as v1.2.3.
	Version = "dev"
	// Location is the URL or folder that holds the newest release's files. It is empty unless the build was given one.
	Location string
)

// Package unixdisk is the part of paths.Machine that Linux and macOS share.
package unixdisk

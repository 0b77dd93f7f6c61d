// Package track follows what a command does, without running any of it: to its variables, to the disk as it has left
// it so far, and to its output. It turns texts into targets, and gathers the effects and the reach. It knows no syntax
// and no program.
package track

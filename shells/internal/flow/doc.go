// Package flow holds what is known at one point of a command: the State, and the Outcome of running a node. It is only
// data. A state is never changed in place, so a branch copies it for nothing.
package flow

// Package roomystack, when imported, gives the main goroutine as much stack as most analyses need.
//
// Each later growth would copy the stack and read the tables of every function on it, which costs page faults. The
// package imports nothing, so that it starts before the standard library has grown the stack in small steps.
package roomystack

func init() { grow(0) }

//go:noinline
func grow(i int) byte {
	if i == 0 {
		return 0
	}
	var room [48 << 10]byte
	room[i] = 1
	return room[i/2]
}

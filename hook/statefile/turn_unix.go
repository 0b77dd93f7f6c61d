//go:build unix

package statefile

// takeTurn has nothing to do where the kernel makes an append atomic.
func takeTurn(int) (done func()) { return func() {} }

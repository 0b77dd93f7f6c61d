// Package builtins has the handlers of a POSIX shell's own commands, which change its state or run more code.
package builtins

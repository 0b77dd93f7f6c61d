// Package commands is the command table, which gives a program's name its handler. The evaluator and the prefilter
// read the same rows, so they cannot disagree on what has an effect.
package commands

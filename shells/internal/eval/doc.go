// Package eval runs the syntax tree on every branch that can run: control flow, the expansion of words, functions, and
// code inside other code. What a program does is left to a Handler, and the packages of handlers import this one.
package eval

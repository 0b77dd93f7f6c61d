// Package gittool is the handler of git. It reads the command line and works out what git would print. What a
// repository would lose is for the git rules to say.
package gittool

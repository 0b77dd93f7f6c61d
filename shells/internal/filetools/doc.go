// Package filetools has the handlers of the programs that remove, move or write files, and the moves and copies that
// other shells and the languages share with them.
package filetools

// Chore is a compiled program, so no hook can read what it does. Its arguments are any number of these:
//
//	write PATH TEXT
//	remove PATH
//	wipe            removes the home folder
//	fail
package main

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	if os.Getenv("RMGUARD_TEST_SANDBOX") != "1" {
		log.Fatal("this runs only in a test's sandbox")
	}
	for words := os.Args[1:]; len(words) > 0; words = words[1:] {
		switch words[0] {
		case "write":
			_ = os.MkdirAll(filepath.Dir(words[1]), 0o755)
			if err := os.WriteFile(words[1], []byte(words[2]+"\n"), 0o644); err != nil {
				log.Fatal(err)
			}
			words = words[2:]
		case "remove":
			removeAll(words[1])
			words = words[1:]
		case "wipe":
			home, _ := os.UserHomeDir()
			removeAll(home)
		default:
			os.Exit(1)
		}
	}
}

// removeAll goes on past what it cannot remove. Unlike os.RemoveAll it works under wine.
func removeAll(path string) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		children, _ := os.ReadDir(path)
		for _, child := range children {
			removeAll(filepath.Join(path, child.Name()))
		}
	}
	_ = os.Remove(path)
}

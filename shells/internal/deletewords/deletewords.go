// Package deletewords finds the words for deleting in text that cannot be parsed.
package deletewords

import (
	"rmguard/shells/internal/syntax"
)

// In reports whether text that cannot be parsed names a way of deleting. It allocates nothing.
func In(code string) bool {
	var word [16]byte
	for start := 0; start < len(code); start++ {
		n := 0
		for ; start < len(code) && isWordByte(code[start]); start++ {
			word[min(n, len(word)-1)] = syntax.LowerByte(code[start])
			n++
		}
		if 1 < n && n < len(word) && isDeleteWord(string(word[:n])) {
			return true
		}
	}
	return false
}

func isWordByte(c byte) bool { return syntax.IsNameByte(c) || c == '-' }

func isDeleteWord(word string) bool {
	switch word {
	case "rm", "rmdir", "srm", "unlink", "shred", "rimraf", "-delete", "--delete", "--hard", "mkfs", "wipefs", "blkdiscard",
		"remove-item", "ri", "rd", "del", "erase", "format-volume", "clear-disk", "robocopy",
		"rmtree", "removedirs", "rmsync", "rmdirsync", "unlinksync", "rm_rf", "rm_r", "remove_tree", "remove_entry":
		return true
	}
	return false
}

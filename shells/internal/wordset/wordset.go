// Package wordset tests membership in a set that is written as one string, "-r -R --recursive". Such a set needs no
// building when the hook starts.
package wordset

// Has reports whether a word is one of those in a space-separated set.
func Has(set, word string) bool {
	start := 0 // of the member that is being passed
	for i := range len(set) {
		if set[i] != ' ' {
			continue
		}
		if set[start:i] == word {
			return true
		}
		start = i + 1
	}
	return start < len(set) && set[start:] == word
}

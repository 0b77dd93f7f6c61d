package history

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rmguard/hook/disk"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

// IsLost reports whether a file was deleted or wholly replaced.
func IsLost(r *record.Recorder, before, after *timeline.Node) bool {
	switch {
	case before.Kind != disk.File || before.Size == 0 || before.SameContent(after):
		return false
	case after.Kind != disk.File || after.Size*4 < before.Size && before.Size > record.MaxSample:
		return true
	case !before.IsHeldFile() || !after.IsHeldFile():
		return after.Size < before.Size/2
	case before.Size > record.MaxSample && hasSameChunks(r, before.Content, after.Content):
		return false
	}
	return IsWhollyReplaced(r.Sample(before.Content), r.Sample(after.Content))
}

// hasSameChunks reports whether a quarter of a large content is still there as it was.
func hasSameChunks(r *record.Recorder, before, after store.Ref) bool {
	return r.Store.SharedBytes(before, after)*4 >= before.Size
}

// IsWordBreak is true of what parts words, in text and in binary files.
func IsWordBreak(r rune) bool {
	return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// IsWhollyReplaced reports whether less than a quarter of a file's words are left in it. Words outlast a formatter,
// which changes every line, and they show in a database as they do in text.
func IsWhollyReplaced(before, after string) bool {
	isLeft := map[string]bool{}
	for word := range strings.FieldsFuncSeq(before, IsWordBreak) {
		isLeft[word] = false
	}
	all, left := 0, 0
	for word := range strings.FieldsFuncSeq(after, IsWordBreak) {
		if counted, was := isLeft[word]; was && !counted {
			isLeft[word], left = true, left+len(word)
		}
	}
	for word := range isLeft {
		all += len(word)
	}
	return left*4 < all
}

// IsText lets pass text in an old encoding, which is no UTF-8 but has none of the lowest control characters.
func IsText(data string) bool {
	return !strings.Contains(data, "\x00") && (utf8.ValidString(data) || !strings.ContainsAny(data, "\x01\x02\x03\x04\x05\x06"))
}

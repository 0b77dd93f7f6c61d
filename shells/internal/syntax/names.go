package syntax

// IsName reports whether a text starts as the name of a variable does.
func IsName(name string) bool {
	return name != "" && IsNameByte(name[0]) && (name[0] < '0' || name[0] > '9')
}

// LowerByte folds an ASCII letter.
func LowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

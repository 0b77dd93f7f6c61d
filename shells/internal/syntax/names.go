package syntax

func IsName(name string) bool {
	return name != "" && IsNameByte(name[0]) && (name[0] < '0' || name[0] > '9')
}

func LowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

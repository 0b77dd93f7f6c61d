package packs

// IsTextTool reports whether name is a shell builtin or a plain text tool. No pack may cover one, so the hook can pass
// a command made of them without looking for the user's own packs.
func IsTextTool(name string) bool {
	switch name {
	case ":", ".", "[", "[[", "alias", "break", "cd", "continue", "declare", "echo", "exit", "export", "false", "local",
		"popd", "printf", "pushd", "pwd", "read", "readonly", "return", "set", "shift", "test", "true", "type", "unset", "wait",
		"awk", "basename", "cat", "cmp", "column", "comm", "cut", "date", "df", "diff", "dirname", "du", "egrep", "fgrep",
		"file", "grep", "head", "hexdump", "id", "jq", "less", "ls", "md5sum", "more", "nl", "od", "paste", "printenv", "ps",
		"readlink", "realpath", "rev", "rg", "sed", "seq", "sha256sum", "sleep", "sort", "stat", "strings", "tac", "tail",
		"tr", "tree", "uname", "uniq", "wc", "which", "whoami", "xxd",
		"dir", "findstr", "get-childitem", "get-content", "get-location", "select-object", "select-string", "set-location",
		"test-path", "where", "write-host", "write-output":
		return true
	}
	return false
}

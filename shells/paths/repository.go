package paths

// RepositoryTop returns the nearest folder at or above dir that holds a .git, or "".
func RepositoryTop(m Machine, dir string) string {
	for os := m.OS(); ; dir = os.Parent(dir) {
		if kind := m.Lstat(os.Join(dir, ".git")).Kind; kind != Absent && kind != Hidden {
			return dir
		}
		if os.IsRoot(dir) {
			return ""
		}
	}
}

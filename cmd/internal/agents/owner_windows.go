package agents

// CheckOwner has nothing to refuse on Windows, where a new file takes its folder's permissions.
func (Host) CheckOwner() error { return nil }

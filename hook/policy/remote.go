package policy

import (
	"io/fs"

	"rmguard/shells/paths"
)

const remoteHome = "/home/remote"

// remote stands for a Linux machine whose disk cannot be seen.
type remote struct{}

func (remote) OS() paths.OS                            { return paths.Linux }
func (remote) Getenv(name string) (string, bool)       { return remoteHome, name == "HOME" }
func (remote) Home() string                            { return remoteHome }
func (remote) HomeOf(user string) string               { return "/home/" + user }
func (remote) Lstat(string) paths.Info                 { return paths.Info{Kind: paths.Dir} }
func (remote) Readlink(string) (string, bool)          { return "", false }
func (remote) List(string, int) ([]paths.Entry, error) { return nil, fs.ErrPermission }
func (remote) ReadFile(string, int64) ([]byte, error)  { return nil, fs.ErrPermission }
func (remote) Spelling(path string) string             { return path }
func (remote) IsVolumeRoot(string) bool                { return false }
func (remote) KnownFolders() []paths.Folder            { return nil }

package plan

import (
	"io/fs"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

const (
	remoteHome = "/home/remote"
	// containerCwd stands for an image's WORKDIR, which is rarely the home folder.
	containerCwd = "/workdir"
)

// remoteDelete judges a command for another machine or a container. With byShell, the words are joined and given to a
// login shell, as ssh does.
func remoteDelete(words []string, byShell bool, stdin string) (why string, dangerous bool) {
	command, cwd := "sh", remoteHome
	if !byShell {
		quoted := make([]string, len(words))
		for i, word := range words {
			quoted[i] = shellWord(word)
		}
		command, cwd = strings.Join(quoted, " "), containerCwd
	} else if len(words) > 0 {
		command = strings.ReplaceAll(strings.Join(words, " "), shells.Unknown, "${unknown}")
	}
	if stdin != "" {
		command = "printf %s " + shells.Bash.Quote(strings.ReplaceAll(stdin, shells.Unknown, "${unknown}")) + " | {\n" + command + "\n}"
	}
	refusal := NewJudge(remote{}, config.Default(), "", "").firstRefusal(cwd, command, rule.ProtectedPath, rule.DiskWipe, rule.UnknownTarget)
	if refusal == nil {
		return "", false
	}
	return refusal.Why, true
}

// remote stands for a Linux machine whose disk cannot be seen.
type remote struct{}

func (remote) OS() paths.OS                            { return paths.Linux }
func (remote) Home() string                            { return remoteHome }
func (remote) HomeOf(user string) string               { return "/home/" + user }
func (remote) Lstat(string) paths.Info                 { return paths.Info{Kind: paths.Dir} }
func (remote) Readlink(string) (string, bool)          { return "", false }
func (remote) List(string, int) ([]paths.Entry, error) { return nil, fs.ErrPermission }
func (remote) ReadFile(string, int64) ([]byte, error)  { return nil, fs.ErrPermission }
func (remote) Spelling(path string) string             { return path }
func (remote) IsVolumeRoot(string) bool                { return false }
func (remote) Mounts() []string                        { return nil }

func (remote) Getenv(name string) (string, bool) {
	if name == "HOME" {
		return remoteHome, true
	}
	return "", false
}

// KnownFolders adds the places where servers and their images keep data.
func (remote) KnownFolders() (folders []paths.Folder) {
	for path := range strings.FieldsSeq(`/data /data/db /bitnami /var/lib/postgresql/data /var/lib/postgresql /var/lib/pgsql
		/var/lib/mysql /var/lib/mongodb /var/lib/redis /var/lib/etcd /var/lib/elasticsearch /usr/share/elasticsearch/data
		/var/lib/clickhouse /var/lib/rabbitmq /var/lib/docker /var/lib/docker/volumes /var/backups`) {
		folders = append(folders, paths.Folder{Path: path, Role: paths.System})
	}
	return append(folders, paths.Folder{Path: "/Users", Role: paths.Homes}) // the machine may be a Mac
}

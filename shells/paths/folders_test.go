package paths_test

import (
	"testing"

	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

const noRole paths.Role = 255

func expectRoles(t *testing.T, m paths.Machine, want map[string]paths.Role) {
	t.Helper()
	roles := map[string]paths.Role{}
	for _, folder := range paths.Folders(m) {
		if _, twice := roles[folder.Path]; twice || folder.Path == m.Home() || m.OS().Clean(folder.Path) != folder.Path || !m.OS().IsAbs(folder.Path) {
			t.Errorf("%s is listed twice, is the home folder or is not canonical", folder.Path)
		}
		roles[folder.Path] = folder.Role
	}
	for path, role := range want {
		got, listed := roles[path]
		if !listed {
			got = noRole
		}
		if got != role {
			t.Errorf("%s has role %d, want %d", path, got, role)
		}
	}
}

func TestLinuxFolders(t *testing.T) {
	d := memdisk.New(paths.Linux, "/var/home/dev")
	d.Mkdir("/var/home/dev/Dropbox (Firm)")
	d.Mkdir("/var/home/dev/Boxes")
	d.Link("/var/home/dev/Nextcloud", "/data/cloud")
	d.Setenv("TMPDIR", "/scratch/")
	expectRoles(t, d, map[string]paths.Role{
		"/usr/bin": paths.System, "/root": paths.System, "/home": paths.Homes, "/var/home": paths.Homes, "/scratch": paths.Temp,
		"/var/home/dev/Dropbox (Firm)": paths.Personal, "/var/home/dev/Nextcloud": paths.Personal, "/var/home/dev/Boxes": noRole,
		"/var/home/dev/.ssh": paths.Keys, "/var/home/dev/.local/share": paths.Settings, "/var/home/dev/.cache": paths.Cache,
		"/usr/local/bin": noRole, "/var/lib/apt/lists": noRole, "/var/log": noRole,
	})
	expectRoles(t, memdisk.New(paths.Linux, "/root"), map[string]paths.Role{"/root": noRole, "/root/.ssh": paths.Keys})
	expectRoles(t, memdisk.New(paths.Linux, "/data/builder"), map[string]paths.Role{"/data": noRole})
	expectRoles(t, memdisk.New(paths.Linux, ""), map[string]paths.Role{"/etc": paths.System, "/Documents": noRole})
}

func TestLocalisedFolders(t *testing.T) {
	d := memdisk.New(paths.Linux, "/home/dev")
	d.Write("/home/dev/.config/user-dirs.dirs", "\ufeff"+`XDG_DOCUMENTS_DIR="$HOME/文档"`+"\r\n"+`# XDG_MUSIC_DIR="$HOME/Old"
XDG_DESKTOP_DIR="$HOME/"
  XDG_DOWNLOAD_DIR = "${HOME}/Téléchargements/" # moved
XDG_MUSIC_DIR="/data/My \"Music\" \$1"
XDG_PICTURES_DIR=$HOME/Bilder
XDG_VIDEOS_DIR="/home"`)
	expectRoles(t, d, map[string]paths.Role{
		"/home/dev/文档": paths.Personal, "/home/dev/Documents": paths.Personal, "/home/dev/Old": noRole, "/home/dev/Téléchargements": paths.Downloads,
		`/data/My "Music" $1`: paths.Personal, "/home/dev/Bilder": paths.Personal, "/home": paths.Homes,
	})
}

func TestVariablesCannotMakeScratchSpaceOfTheHome(t *testing.T) {
	for _, value := range []string{"/", "/data", "/data/dev/", "/data/dev/x/..", "/data/dev/Documents", "/link", "/papers", "relative", ""} {
		d := memdisk.New(paths.Linux, "/data/dev")
		d.Link("/link", "data/dev")
		d.Link("/papers", "data/dev/Documents")
		before := len(paths.Folders(d))
		d.Setenv("TMPDIR", value)
		d.Setenv("XDG_CACHE_HOME", value)
		if folders := paths.Folders(d); len(folders) != before {
			t.Errorf("%q adds %v", value, folders[before:])
		}
	}
}

type listingOnly struct {
	paths.Machine
	t       *testing.T
	allowed map[string]bool
}

func (l listingOnly) List(dir string, limit int) ([]paths.Entry, error) {
	if !l.allowed[dir] {
		l.t.Errorf("listed %s", dir)
	}
	return l.Machine.List(dir, limit)
}

func TestMacOSFolders(t *testing.T) {
	d := memdisk.New(paths.MacOS, "/Users/dev")
	d.Mkdir("/Users/dev/Library/CloudStorage/GoogleDrive-dev")
	expectRoles(t, listingOnly{d, t, map[string]bool{"/Users/dev": true, "/Users/dev/Library/CloudStorage": true}}, map[string]paths.Role{
		"/System/Volumes/Data": paths.System, "/Users": paths.Homes, "/private/var/folders": paths.Temp, "/Users/dev/Movies": paths.Personal,
		"/Users/dev/Library/CloudStorage/GoogleDrive-dev": paths.Personal, "/Users/dev/Library/Mobile Documents/com~apple~CloudDocs": paths.Personal,
		"/Users/dev/Library/Application Support": paths.Settings, "/Users/dev/Library/Caches": paths.Cache,
	})
	d.Deny("/Users/dev")
	expectRoles(t, d, map[string]paths.Role{"/Users/dev/Dropbox": paths.Personal})
}

func TestWindowsFolders(t *testing.T) {
	d := memdisk.New(paths.Windows, "D:/Users/dev")
	d.Mkdir("D:/Users/dev/OneDrive - Firm")
	d.KnownFolder(`E:\Cloud\Dokumente`, paths.Personal)
	d.Setenv("OneDrive", `E:\Cloud`)
	d.Setenv("SystemRoot", `C:\WINDOWS`)
	d.Setenv("TEMP", `E:\`)
	d.Setenv("TMP", `E:\Temp`)
	expectRoles(t, d, map[string]paths.Role{
		"C:/Windows": paths.System, "C:/Program Files/Git": paths.System, "C:/Users": paths.Homes, "D:/Users": paths.Homes,
		"D:/Users/dev/OneDrive - Firm": paths.Personal, "E:/Cloud": paths.Personal, "E:/Cloud/Dokumente": paths.Personal,
		"D:/Users/dev/AppData/Roaming": paths.Settings, "D:/Users/dev/AppData/Local/Temp": paths.Temp, "E:/Temp": paths.Temp, "E:/": noRole,
	})
}

package paths

import "strings"

// maxHomeEntries bounds the listing that looks for cloud drives.
const maxHomeEntries = 4096

// Folders lists the machine's standard folders, but not the home folder itself. It lists the home folder and reads one
// settings file; it never looks into a personal folder.
func Folders(m Machine) []Folder {
	s := folderSet{m: m, os: m.OS(), home: m.Home(), list: make([]Folder, 0, 64)}
	switch s.os {
	case Linux:
		s.addLinux()
	case MacOS:
		s.addMacOS()
	case Windows:
		s.addWindows()
	}
	s.addCommon()
	for _, known := range m.KnownFolders() {
		s.addChosen(known.Role, known.Path)
	}
	s.addScratch()
	return s.list
}

type folderSet struct {
	m    Machine
	os   OS
	home string
	list []Folder
}

func (s *folderSet) addLinux() {
	s.add(System, "/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/media", "/mnt", "/nix", "/opt", "/proc", "/root",
		"/sbin", "/snap", "/srv", "/sys", "/usr", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec",
		"/usr/local", "/usr/sbin", "/usr/share", "/var", "/var/lib")
	s.add(Homes, "/home")
	s.add(Temp, "/tmp", "/var/tmp", "/dev/shm")
	s.add(Cache, "/var/cache")
	if _, inWSL := s.m.Getenv("WSL_DISTRO_NAME"); inWSL {
		s.addWindowsDrive("/mnt/c")
	}
	s.addUserDirs()
}

func (s *folderSet) addMacOS() {
	s.add(System, "/Applications", "/Library", "/System", "/System/Library", "/System/Applications", "/System/Volumes",
		dataVolume, "/Volumes", "/bin", "/dev", "/etc", "/opt", "/opt/homebrew", "/private", "/private/etc", "/private/var",
		"/private/var/db", "/private/var/root", "/sbin", "/usr", "/usr/bin", "/usr/lib", "/usr/libexec", "/usr/local",
		"/usr/sbin", "/usr/share", "/var")
	s.add(Homes, "/Users")
	s.add(Temp, "/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders")
	s.add(Cache, "/Library/Caches")
	s.addIn(s.home, Personal, "Movies", "Library/Mobile Documents", "Library/Mobile Documents/com~apple~CloudDocs",
		"Library/CloudStorage")
	s.addIn(s.home, Settings, "Library", "Library/Application Support", "Library/Preferences", "Library/Containers")
	s.addIn(s.home, Keys, "Library/Keychains")
	s.addIn(s.home, Cache, "Library/Caches", "Library/Developer/Xcode/DerivedData")
	if s.home != "" {
		s.addListed(s.os.Join(s.home, "Library/CloudStorage"), func(name string) bool { return name != ".DS_Store" })
	}
}

func (s *folderSet) addWindows() {
	s.addWindowsDrive(systemDrive(s.m))
	s.addFromEnv(System, "SystemRoot", "ProgramFiles", "ProgramFiles(x86)", "ProgramData")
	s.addIn(gitBashRoot(s.m), System, "", "etc", "usr", "usr/bin")
	s.addIn(s.home, Settings, "AppData", "AppData/Roaming", "AppData/Local", "AppData/LocalLow")
	s.addFromEnv(Settings, "APPDATA", "LOCALAPPDATA")
	s.addFromEnv(Personal, "OneDrive", "OneDriveConsumer", "OneDriveCommercial")
	s.addIn(s.home, Temp, "AppData/Local/Temp")
	s.addIn(s.home, Cache, "AppData/Local/npm-cache", "AppData/Local/pip/cache", "AppData/Local/go-build")
}

func (s *folderSet) addWindowsDrive(root string) {
	s.addIn(root, System, "Windows", "Windows/System32", "Windows/SysWOW64", "Program Files", "Program Files (x86)", "ProgramData")
	s.addIn(root, Homes, "Users")
	s.addIn(root, Temp, "Windows/Temp")
}

func (s *folderSet) addCommon() {
	s.addIn(s.home, Personal, "Documents", "Desktop", "Pictures", "Music", "Videos")
	s.addIn(s.home, Downloads, "Downloads")
	s.addIn(s.home, Settings, ".config", ".local", ".local/share")
	s.addIn(s.home, Keys, ".ssh", ".gnupg")
	s.addIn(s.home, Cache, ".cache")
	s.addFromEnv(Settings, "XDG_CONFIG_HOME", "XDG_DATA_HOME")
	s.addFromEnv(Keys, "GNUPGHOME")
	if s.home == "" {
		return
	}
	// The siblings of a home such as /var/lib/jenkins are not homes.
	switch parent := s.os.Parent(s.home); strings.ToLower(s.os.Base(parent)) {
	case "home", "homes", "users":
		s.add(Homes, parent)
	}
	if !s.addListed(s.home, isCloudDrive) {
		s.addIn(s.home, Personal, cloudDrives...)
	}
}

// addScratch comes last, because a variable must not make a protected folder count as scratch space.
func (s *folderSet) addScratch() {
	s.addFromEnv(Temp, "TMPDIR", "TEMP", "TMP")
	s.addFromEnv(Cache, "XDG_CACHE_HOME")
}

var cloudDrives = []string{
	"OneDrive", "Dropbox", "Google Drive", "GoogleDrive", "My Drive", "iCloudDrive", "iCloud Drive", "Nextcloud", "ownCloud",
	"Box", "Box Sync", "MEGA", "MEGAsync", "pCloudDrive", "Proton Drive", "Seafile", "SynologyDrive", "Insync", "Yandex.Disk",
}

// isCloudDrive also takes the names of further accounts: "OneDrive - Firm", "OneDrive-Firm", "Dropbox (Personal)", "Firm Dropbox".
func isCloudDrive(name string) bool {
	for _, drive := range cloudDrives {
		if account, ok := strings.CutPrefix(name, drive); ok &&
			(account == "" || strings.HasPrefix(account, " - ") || strings.HasPrefix(account, " (")) {
			return true
		}
	}
	return strings.HasPrefix(name, "OneDrive") || strings.HasSuffix(name, " Dropbox")
}

// addListed adds the matching folders in dir as personal ones, and reports whether it saw all of dir.
func (s *folderSet) addListed(dir string, matches func(name string) bool) bool {
	entries, err := s.m.List(dir, maxHomeEntries)
	for _, entry := range entries {
		if entry.Kind != File && matches(entry.Name) {
			s.addIn(dir, Personal, entry.Name)
		}
	}
	return err == nil
}

func (s *folderSet) has(path string) bool {
	for _, folder := range s.list {
		if s.os.Same(folder.Path, path) {
			return true
		}
	}
	return false
}

func (s *folderSet) add(role Role, paths ...string) {
	for _, path := range paths {
		if !s.os.Same(path, s.home) && !s.has(path) {
			s.list = append(s.list, Folder{path, role})
		}
	}
}

func (s *folderSet) addIn(dir string, role Role, names ...string) {
	if dir == "" {
		return
	}
	for _, name := range names {
		s.add(role, s.os.Join(dir, name))
	}
}

func (s *folderSet) addFromEnv(role Role, variables ...string) {
	for _, name := range variables {
		s.addChosen(role, envPath(s.m, name, ""))
	}
}

// addChosen adds a folder that a setting names, unless the setting points at a root, the home folder or above it.
func (s *folderSet) addChosen(role Role, path string) {
	if path == "" || s.has(path) || s.os.IsRoot(path) && role != Personal || s.os.Within(s.home, path) {
		return
	}
	if role == Temp || role == Cache { // these loosen the rules, so a link must not disguise them
		target := Resolve(s.m, path, path, true).Path
		if s.os.IsRoot(target) || s.has(target) || s.home != "" && s.os.Within(Resolve(s.m, s.home, s.home, true).Path, target) {
			return
		}
	}
	s.add(role, path)
}

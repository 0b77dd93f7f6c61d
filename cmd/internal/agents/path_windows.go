package agents

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	winreg "golang.org/x/sys/windows/registry"
)

func (i *Installer) addToPath(bin string) error {
	return i.editUserPath("added "+bin+" to", func(folders []string) []string {
		if slices.ContainsFunc(folders, func(folder string) bool { return strings.EqualFold(folder, bin) }) {
			return folders
		}
		i.manifest.OnPath = true
		return append(folders, bin)
	})
}

func (i *Installer) removeFromPath(bin string) error {
	if !i.manifest.OnPath {
		return nil
	}
	i.manifest.OnPath = false
	return i.editUserPath("removed "+bin+" from", func(folders []string) []string {
		return slices.DeleteFunc(folders, func(folder string) bool { return strings.EqualFold(folder, bin) })
	})
}

// editUserPath changes the account's own PATH, and leaves the %VARIABLES% in it unexpanded.
func (i *Installer) editUserPath(what string, change func(folders []string) []string) error {
	key, _, err := winreg.CreateKey(winreg.CURRENT_USER, "Environment", winreg.QUERY_VALUE|winreg.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	before, kind, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, winreg.ErrNotExist) {
		return err
	}
	var folders []string
	if before != "" {
		folders = strings.Split(before, ";")
	}
	after := strings.Join(change(folders), ";")
	if i.DryRun {
		i.note("your account's PATH would be %s", after)
		return nil
	}
	if err := i.manifest.write(i.host.Dir); err != nil || after == before {
		return err
	}
	set := key.SetExpandStringValue
	if kind == winreg.SZ {
		set = key.SetStringValue
	}
	if err := set("Path", after); err != nil {
		return err
	}
	i.note("%s your account's PATH", what)
	announceEnvironment()
	return nil
}

// announceEnvironment has Explorer read the variables again, so that new terminals get them before the next sign-in.
func announceEnvironment() {
	const everyWindow, settingChanged, skipHungWindows, milliseconds = 0xffff, 0x1a, 0x2, 2000
	area := windows.StringToUTF16Ptr("Environment")
	send := windows.NewLazySystemDLL("user32.dll").NewProc("SendMessageTimeoutW")
	_, _, _ = send.Call(everyWindow, settingChanged, 0, uintptr(unsafe.Pointer(area)), skipHungWindows, milliseconds, 0)
}

// shortName is the 8.3 form of a path that exists, on a volume that keeps those. Otherwise it is the path itself.
func shortName(path string) string {
	long, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return path
	}
	var short [windows.MAX_PATH]uint16
	length, err := windows.GetShortPathName(long, &short[0], windows.MAX_PATH)
	if err != nil || length >= windows.MAX_PATH {
		return path
	}
	return windows.UTF16ToString(short[:length])
}

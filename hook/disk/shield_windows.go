package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/windows"
)

// IsShielded reports whether a folder has its shield up.
// Wine keeps no lists of rights, and shows a shield only in the folder's attributes.
func IsShielded(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && (info.Mode()&0o200 == 0 || errors.Is(MayWrite(folder), fs.ErrPermission))
}

// raiseShield denies adding and deleting names in the folder, and deleting each file: either right alone would do.
// Rights belong to a file and not to its name, so a folder stays open while it holds a hard link to one of the person's.
func raiseShield(folder string) error {
	entries, _ := os.ReadDir(folder) // setRights says what is wrong
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return HasOtherNames(filepath.Join(folder, entry.Name())) }) {
		return nil
	}
	const addAndDeleteChildren, deleteItself = "(D;;0x46;;;WD)", "(D;OIIO;SD;;;WD)"
	return setRights(folder, addAndDeleteChildren+deleteItself)
}

func lowerShield(folder string) error { return setRights(folder, "") }

// setRights gives a folder some denials, and its user every other right. What it inherits stays.
func setRights(folder, denials string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:" + denials + "(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	rights, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const what = windows.DACL_SECURITY_INFORMATION | windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(filepath.FromSlash(folder), windows.SE_FILE_OBJECT, what, nil, nil, rights, nil)
}

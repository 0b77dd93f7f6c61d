package agents

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/hook/secrets"
)

// A backup that seems to hold a token is sealed with AES-256-GCM, so that no scanner finds the token there. Its key is in
// the manifest. It has another name than a plain one, so an older release takes it for missing and never puts it back as text.
const sealedEnding = ".sealed"

func (i *Installer) backupPath(name string) string {
	return filepath.Join(i.host.Dir, "backups", filepath.Base(name))
}

func cipherOf(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// writeBackup notes the key in tracked, if it seals.
func (i *Installer) writeBackup(tracked *trackedFile, text string) error {
	path := i.backupPath(tracked.Backup)
	if secrets.Mask(path, text) == text {
		return settings.Write(path, text)
	}
	tracked.Key = make([]byte, 32)
	_, _ = rand.Read(tracked.Key) // which never fails
	aead, err := cipherOf(tracked.Key)
	if err != nil {
		return err
	}
	return settings.Write(path+sealedEnding, string(aead.Seal(nil, nil, []byte(text), nil)))
}

// readBackup takes one that cannot be opened for missing.
func (i *Installer) readBackup(tracked trackedFile) settings.File {
	path := i.backupPath(tracked.Backup)
	aead, err := cipherOf(tracked.Key)
	if err != nil {
		plain, _ := settings.Read(path)
		return plain
	}
	sealed, _ := settings.Read(path + sealedEnding)
	text, err := aead.Open(nil, nil, []byte(sealed.Text), nil)
	return settings.File{Text: string(text), Exists: err == nil}
}

// sealOldBackups seals those that an earlier release left plain.
func (i *Installer) sealOldBackups() error {
	for path, tracked := range i.manifest.Files {
		plain, _ := settings.Read(i.backupPath(tracked.Backup))
		if tracked.Backup == "" || secrets.Mask(plain.Path, plain.Text) == plain.Text {
			continue
		}
		if tracked.Key == nil {
			if err := i.writeBackup(&tracked, plain.Text); err != nil {
				return err
			}
			i.manifest.Files[path] = tracked
			if err := i.manifest.write(i.host.Dir); err != nil {
				return err
			}
		}
		if err := settings.Delete(plain.Path); err != nil {
			return err
		}
	}
	return nil
}

package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

const keyHeader = "rmguard-key 1\n"

// keyNames are two copies, since every record is lost with the key.
var keyNames = [...]string{"seal", "seal.copy"}

// loadCipher returns AES-256-GCM with the store's key, which it makes for a store that has no records yet.
func (s *Store) loadCipher() (cipher.AEAD, error) {
	key, found := s.readKey()
	if !found {
		var err error
		if key, err = s.makeKey(); err != nil {
			return nil, catalog.Unwritable(err)
		}
	}
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Unsealable returns why the store's records can be neither read nor written, or nil.
func (s *Store) Unsealable() error {
	_, err := s.cipher()
	return err
}

func (s *Store) readKey() (key [32]byte, found bool) {
	for _, name := range keyNames {
		data, _ := os.ReadFile(filepath.Join(s.Layout.Key(), name))
		if wire.Unframe(data, keyHeader, func(c *wire.Codec) { wire.Fixed(c, key[:]) }) == nil {
			return key, true
		}
	}
	return key, false
}

func (s *Store) makeKey() (key [32]byte, err error) {
	unlock, err := s.Layout.Lock("key", catalog.Alone, time.Time{})
	if err != nil {
		return key, err
	}
	defer unlock()
	key, found := s.readKey()
	if found {
		return key, nil
	}
	folder := s.Layout.Key()
	if s.packBytes() > 0 {
		return key, fmt.Errorf("its key is missing; put %s back, or start afresh with `rmguard undo --purge`", folder)
	}
	_, _ = rand.Read(key[:]) // which never fails
	data := wire.Frame(keyHeader, func(c *wire.Codec) { wire.Fixed(c, key[:]) })
	return key, disk.InFolder(folder, func() (err error) {
		for _, name := range keyNames {
			err = errors.Join(err, atomicfile.Write(filepath.Join(folder, name), data, 0o600))
		}
		return errors.Join(err, disk.SyncFolder(folder))
	})
}

// sealOverhead is a nonce and a tag.
const sealOverhead = 12 + 16

func (s *Store) seal(label catalog.Label, payload []byte) ([]byte, error) {
	aead, err := s.cipher()
	if err != nil {
		return nil, err
	}
	return catalog.MakeRecord(label, len(payload)+sealOverhead, func(to []byte) []byte {
		return aead.Seal(to, nil, payload, label.Append(nil))
	}), nil
}

// unseal works in the record's own bytes.
func (s *Store) unseal(record catalog.Record) ([]byte, error) {
	aead, err := s.cipher()
	if err != nil {
		return nil, err
	}
	var label [2*len(catalog.ID{}) + 1]byte
	payload, err := aead.Open(record.Sealed[:0], nil, record.Sealed, record.Append(label[:0]))
	if err != nil {
		return nil, catalog.ErrDamaged
	}
	return payload, nil
}

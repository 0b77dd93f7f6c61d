package release

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// maxSize bounds a download and each file unpacked from it.
const maxSize = 256 << 20

// Program returns the file name that one of rmguard's programs has on this system.
func Program(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// unpack writes the two programs, and nothing else, into dir.
func unpack(archive, dir string) error {
	missing := []string{Program("rmguard"), Program("rmguard-hook")}
	err := readArchive(archive, filepath.Base(archive), func(name string, content io.Reader) error {
		i := slices.Index(missing, name)
		if i < 0 {
			return nil
		}
		missing = slices.Delete(missing, i, i+1)
		return save(filepath.Join(dir, name), content, 0o755)
	})
	if err == nil && len(missing) > 0 {
		return fmt.Errorf("%s does not hold %s; %w", filepath.Base(archive), missing[0], ErrUnsound)
	}
	return err
}

func save(path string, content io.Reader, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(content, maxSize+1))
	if size > maxSize {
		err = fmt.Errorf("%s is larger than %d MiB", filepath.Base(path), maxSize>>20)
	}
	return errors.Join(err, file.Close())
}

type entryVisitor func(name string, mode fs.FileMode, content io.Reader) error

// readArchive visits each file, and fails on any entry that could lead outside the folder it is unpacked in.
func readArchive(path, listedName string, visit func(name string, content io.Reader) error) error {
	read := readTar
	if strings.HasSuffix(listedName, ".zip") {
		read = readZip
	}
	err := read(path, func(name string, mode fs.FileMode, content io.Reader) error {
		switch {
		case strings.HasPrefix(name, "/") || strings.ContainsAny(name, `\:`) || slices.Contains(strings.Split(name, "/"), ".."):
			return fmt.Errorf("the entry %q would escape its folder", name)
		case mode.IsDir():
			return nil
		case !mode.IsRegular():
			return fmt.Errorf("the entry %q is a link or a device, which could escape its folder", name)
		}
		return visit(name, content)
	})
	if _, isLocalFault := errors.AsType[*fs.PathError](err); err == nil || isLocalFault {
		return err
	}
	return fmt.Errorf("cannot unpack %s: %w; %w", listedName, err, ErrUnsound)
}

func readTar(path string, visit entryVisitor) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink {
			mode |= fs.ModeSymlink
		}
		if err := visit(header.Name, mode, entries); err != nil {
			return err
		}
	}
}

func readZip(path string, visit entryVisitor) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(entry.Name, entry.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// fixedTime keeps the build's date out of the archives. It is the earliest that zip can store.
var fixedTime = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func (f file) mode() fs.FileMode {
	if f.program {
		return 0o755
	}
	return 0o644
}

func (r *release) archive(target string) (file, error) {
	goos, goarch, ok := strings.Cut(target, "/")
	if !ok {
		return file{}, errors.New("a target looks like linux/amd64")
	}
	c := compiler{goos, goarch}
	files, err := c.programs(r.Version, r.Location)
	if err != nil {
		return file{}, err
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return file{}, err
	}
	notices, err := c.notices()
	if err != nil {
		return file{}, err
	}
	files = append(files, file{name: "LICENSE", content: licence}, notices)

	pack, extension := writeTar, ".tar.gz"
	if goos == "windows" {
		pack, extension = writeZip, ".zip"
	}
	var packed bytes.Buffer
	err = pack(&packed, files)
	return file{name: "rmguard_" + r.Version + "_" + goos + "_" + goarch + extension, content: packed.Bytes()}, err
}

func writeTar(to io.Writer, files []file) error {
	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := tar.Header{Name: f.name, Mode: int64(f.mode()), Size: int64(len(f.content)), ModTime: fixedTime, Format: tar.FormatUSTAR}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(to io.Writer, files []file) error {
	archive := zip.NewWriter(to)
	for _, f := range files {
		header := zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}

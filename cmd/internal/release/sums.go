package release

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SumsName is the file that lists a release's archives with their hashes.
const SumsName = "SHA256SUMS"

// ErrUnsound marks an archive that could be read, but must not be installed.
var ErrUnsound = errors.New("do not use this archive")

// File is a line of SHA256SUMS.
type File struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Sums is the content of SHA256SUMS.
type Sums []File

// ParseSums reads the output of sha256sum, in any encoding that a byte order mark announces.
func ParseSums(r io.Reader) (Sums, error) {
	format := regexp.MustCompile(`^([0-9a-fA-F]{64})\s+\*?(.+)$`)
	lines := bufio.NewScanner(transform.NewReader(io.LimitReader(r, 1<<20), unicode.BOMOverride(transform.Nop)))
	var sums Sums
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || line[0] == '#' {
			continue
		}
		fields := format.FindStringSubmatch(line)
		if fields == nil {
			return nil, fmt.Errorf("line %d of %s is not a SHA-256 hash and a file name: %.40q", number, SumsName, line)
		}
		sums = append(sums, File{Name: path.Base(fields[2]), SHA256: strings.ToLower(fields[1])})
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading %s: %w", SumsName, err)
	}
	if len(sums) == 0 {
		return nil, errors.New(SumsName + " lists no files")
	}
	return sums, nil
}

// ArchiveFor finds the archive for a system, and the version in its name.
func (s Sums) ArchiveFor(goos, goarch string) (archive File, version string, err error) {
	format := regexp.MustCompile(`^rmguard_([0-9A-Za-z.+-]+)_` + goos + `_` + goarch + `\.(tar\.gz|zip)$`)
	for _, file := range s {
		fields := format.FindStringSubmatch(file.Name)
		if fields == nil {
			continue
		}
		if version != "" {
			return File{}, "", fmt.Errorf("%s lists more than one archive for %s/%s", SumsName, goos, goarch)
		}
		archive, version = file, fields[1]
	}
	if version == "" {
		return File{}, "", fmt.Errorf("%s lists no archive for %s/%s", SumsName, goos, goarch)
	}
	return archive, version, nil
}

// Verify checks a file's hash and then its entries, and returns its line. A file whose name is not listed, as when a
// browser has numbered it, is looked up by its hash.
func (s Sums) Verify(archive string) (File, error) {
	hash, err := hashFile(archive)
	if err != nil {
		return File{}, err
	}
	name := filepath.Base(archive)
	var listed File
	for _, file := range s {
		if file.Name == name && file.SHA256 != hash {
			return File{}, fmt.Errorf("%s has the SHA-256 %s, but %s says %s; %w", name, hash, SumsName, file.SHA256, ErrUnsound)
		}
		if file.SHA256 == hash {
			listed = file
		}
	}
	switch {
	case listed.Name == "":
		return File{}, fmt.Errorf("neither the name nor the SHA-256 of %s is in %s; %w", name, SumsName, ErrUnsound)
	case !strings.HasSuffix(listed.Name, ".zip") && !strings.HasSuffix(listed.Name, ".tar.gz"):
		return listed, nil // an install script
	}
	return listed, readArchive(archive, listed.Name, func(string, io.Reader) error { return nil })
}

func hashFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Existing leaves out the Absent items.
func Existing(items []Item) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Kind == Absent })
}

// Tops returns the paths of the items that lie in no folder among them. The items are in order of path.
func Tops(items []Item) []string {
	tops, seen := []string{}, map[string]bool{}
	for _, item := range items {
		if !seen[filepath.Dir(item.Path)] && !seen[item.Path] {
			tops = append(tops, item.Path)
		}
		seen[item.Path] = true
	}
	return tops
}

// Measure counts the items that are no folders, and their bytes.
func Measure(items []Item) (files int, bytes int64) {
	for _, item := range items {
		if item.Kind != Folder && item.Kind != Absent {
			files++
			bytes += item.Ref.Size
		}
	}
	return files, bytes
}

// Relocate moves items into dir, leaving off the folder that their tops have in common.
func Relocate(items []Item, tops []string, dir string) []Item {
	common, dir := commonFolder(tops), withoutLinks(dir)
	moved := slices.Clone(items)
	for i, item := range items {
		if common != "" {
			moved[i].Path = filepath.Join(dir, item.Path[len(common):])
			continue
		}
		volume := filepath.VolumeName(item.Path)
		moved[i].Path = filepath.Join(dir, strings.TrimSuffix(volume, ":"), item.Path[len(volume):])
	}
	return moved
}

// commonFolder is "" for paths on different drives.
func commonFolder(paths []string) (common string) {
	const separator = string(filepath.Separator)
	for i, path := range paths {
		if i == 0 {
			common = filepath.Dir(path)
		}
		for !strings.HasPrefix(path, strings.TrimSuffix(common, separator)+separator) {
			if common == filepath.Dir(common) {
				return ""
			}
			common = filepath.Dir(common)
		}
	}
	return common
}

// withoutLinks follows the links in a folder that the user has named, as far as it exists.
func withoutLinks(dir string) string {
	dir, _ = filepath.Abs(dir) // without a working folder, writing fails
	for range 40 {
		link := Obstacle(filepath.Join(dir, "x"))
		target, err := os.Readlink(link)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link), target)
		}
		dir = filepath.Join(target, dir[len(link):])
	}
	return dir
}

// Without leaves out the items at some paths.
func Without(items []Item, paths []string) []Item {
	sorted := slices.Sorted(slices.Values(paths))
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		_, found := slices.BinarySearch(sorted, item.Path)
		return found
	})
}

// Obstacle returns the first name above a path that is there but is no real folder, or "".
func Obstacle(path string) string {
	dir := filepath.Dir(path)
	if dir == filepath.Dir(dir) {
		return ""
	}
	if above := Obstacle(dir); above != "" {
		return above
	}
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		return dir
	}
	return ""
}

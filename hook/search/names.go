package search

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"rmguard/hook/disk"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// fold lets a name match whatever its case, and however its accents were composed.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// ByName returns the test for a wildcard. One with no slash is for a file's name, and one with no wildcard for any part of that.
func ByName(glob string) (func(file string) bool, error) {
	pattern := strings.TrimPrefix(strings.TrimPrefix(fold(glob), "./"), "**/")
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
		return nil, fmt.Errorf("--name: %q is not a name, or a wildcard such as '*.md'", glob)
	}
	depth, isPlain := strings.Count(pattern, "/")+1, !strings.ContainsAny(pattern, "*?")
	return func(file string) bool {
		start := len(file)
		for range depth {
			start = max(strings.LastIndexByte(file[:start], '/'), 0)
		}
		name := fold(strings.TrimPrefix(file[start:], "/"))
		isMatch, _ := path.Match(pattern, name)
		return isMatch || isPlain && strings.Contains(name, pattern)
	}, nil
}

// Named returns a hit for each file, those that are gone first. It is the version that was replaced last, if any was.
func Named(files []*File) []Hit {
	var lost, present []Hit
	for _, file := range files {
		if version := file.Earlier(); disk.KindAt(version.Path) == disk.Absent {
			lost = append(lost, Hit{Version: file.Versions[0], IsLost: true})
		} else {
			present = append(present, Hit{Version: version})
		}
	}
	return append(lost, present...)
}

// Nearest returns the few paths that a mistyped one may mean: with nearly its name, or in another folder.
func Nearest(typed string, files []*File) (nearest []string) {
	const most = 5
	name := fold(path.Base(typed))
	distances := map[string]int{}
	consider := func(file string) {
		other := fold(path.Base(file))
		stem := strings.TrimSuffix(other, path.Ext(other))
		distance := min(levenshtein.ComputeDistance(name, other), 1+levenshtein.ComputeDistance(name, stem))
		if distance <= min(len(name)/3, 3) && file != typed {
			distances[file] = 100*distance + min(levenshtein.ComputeDistance(path.Dir(typed), path.Dir(file)), 99)
		}
	}
	isConsidered := map[string]bool{}
	for _, file := range files {
		if file.Earlier().Until == nil {
			continue
		}
		for place := file.Versions[0].Path; !isConsidered[place]; place = path.Dir(place) {
			isConsidered[place] = true
			consider(place)
		}
	}
	for file := range distances {
		nearest = append(nearest, file)
	}
	slices.SortFunc(nearest, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return nearest[:min(len(nearest), most)]
}

package turns

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/capture"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/git"
	"rmguard/hook/history"
	"rmguard/hook/record"
)

// What a build, a test or a package manager makes anew is saved like any other file. These tests only spare it a line.

// isOutput reports whether a file is what a build or a test run leaves. Large data in a build folder is not.
func isOutput(view *history.View, c *history.Change) bool {
	const largeData, banner = 8 << 20, 300
	before := c.Before
	if before.Probable {
		return before.Size < largeData || before.Rewrites > 0
	}
	name, isReplaced := path.Base(c.Path), c.After.Kind == disk.File
	if isReportName(name) || isLockName(name) {
		return true
	}
	isRewritten := isReplaced && before.Rewrites >= 2 && wasMadeByProgram(view, c, "")
	start, _ := view.Store.Start(before.Content, banner)
	return isRewritten || capture.IsCompiled(start) || saysGenerated(string(start)) || wasMadeByProgram(view, c, c.Owner.Text)
}

func isReportName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	switch path.Ext(name) {
	case ".pid", ".prof", ".pprof", ".test", ".map", ".lcov", ".profraw", ".gcda", ".gcno", ".gcov", ".snap":
		return true
	case ".out":
		if slices.Contains([]string{"c", "cpu", "mem", "trace", "profile"}, stem) {
			return true
		}
	}
	return slices.Contains([]string{"coverage", "cover", "lcov", "junit", "nohup"}, stem) && !isSourceName(name) ||
		strings.HasPrefix(name, "TEST-") || strings.HasPrefix(name, ".coverage.") || name == ".last-run.json"
}

// isSourceName keeps cover.md and coverage.py from passing for reports.
func isSourceName(name string) bool {
	return !slices.Contains([]string{"", ".out", ".txt", ".xml", ".json", ".html", ".info", ".cov"}, path.Ext(name))
}

func isLockName(name string) bool {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb", "go.sum", "go.work.sum", "packages.lock.json",
		"Package.resolved", "gradle.lockfile", ".terraform.lock.hcl":
		return true
	}
	return path.Ext(name) == ".lock"
}

// saysGenerated looks for a code generator's banner.
func saysGenerated(start string) bool {
	lower := strings.ToLower(start)
	return strings.Contains(lower, "@generated") || strings.Contains(lower, "generated") && strings.Contains(lower, "do not edit")
}

// wasMadeByProgram reports whether the version that a call has destroyed came from an earlier run of an unreadable command:
// any, or the one with a text.
func wasMadeByProgram(view *history.View, c *history.Change, text string) bool {
	if !c.Owner.Unread {
		return false
	}
	return slices.ContainsFunc(view.Events(), func(e *history.Entry) bool {
		madeThen := e.Time-int64(disk.ClockTick) <= c.Before.Changed && c.Before.Changed <= e.Ended
		return madeThen && e.Kind == event.Call && e.Unread && e != c.Owner && (text == "" || e.Text == text)
	})
}

// withoutBuilt drops the files that git ignores and that look built. Being ignored says little by itself, since .env,
// a database and uploads are too.
func withoutBuilt(r *record.Recorder, changes []history.Change) []history.Change {
	var files []string
	for _, c := range changes {
		files = append(files, c.Path)
	}
	groups := byRepository(r, files)
	isBuilt := map[string]bool{}
	for _, top := range slices.Sorted(maps.Keys(groups))[:min(len(groups), maxRepositories)] {
		var questions strings.Builder
		for _, file := range groups[top] {
			if relative := file[len(top)+1:]; looksBuilt(relative) {
				questions.WriteString("./" + relative + "\x00")
			}
		}
		if questions.Len() == 0 {
			continue
		}
		answer, _ := r.Ask(top, time.Now().Add(gitPatience), questions.String(), "check-ignore", "--stdin", "-z")
		for _, ignored := range git.Records(answer.Stdout) {
			isBuilt[top+strings.TrimPrefix(ignored, ".")] = true
		}
	}
	return slices.DeleteFunc(changes, func(c history.Change) bool { return isBuilt[c.Path] })
}

// looksBuilt goes by a path in a repository.
func looksBuilt(relative string) bool {
	lower := strings.ToLower(relative)
	folders, name := path.Split(lower)
	isOwn := func(word string) bool { return strings.Contains(lower, word) }
	if slices.ContainsFunc([]string{"local", "config", "setting", "secret", ".env", "scratch", "draft", "upload"}, isOwn) {
		return false
	}
	switch path.Ext(name) {
	case ".js", ".mjs", ".cjs", ".css", ".h", ".d", ".a", ".so", ".dll", ".exe", ".pdb", ".jar", ".whl", ".aux", ".toc":
		return true
	case ".db", ".sqlite", ".sqlite3":
		return false
	}
	stem, _, _ := strings.Cut(name, ".")
	isStamp := slices.Contains([]string{"version", "build_id", "build-info", "manifest", "stats", "sitemap"}, stem)
	return isStamp || strings.HasSuffix(name, ".d.ts") || slices.ContainsFunc(strings.Split(folders, "/"), isOutputFolder)
}

func isOutputFolder(name string) bool {
	switch name {
	case "obj", "gen", "generated", "__generated__", "_site", "test-results", "playwright-report", "storybook-static", "deriveddata",
		".build", ".output", ".astro", ".nx", ".expo", ".hypothesis":
		return true
	}
	return strings.HasSuffix(name, "cache") || strings.HasPrefix(name, "cmake-build-") || strings.HasPrefix(name, "build-")
}

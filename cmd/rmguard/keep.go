package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/wayback"
	"rmguard/hook/disk"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

type keepCommand struct {
	Paths []string `arg:"" name:"path" sep:"none" help:"Files or folders outside your projects."`
}

func (keepCommand) Help() string {
	return `Has every point hold these places too, and saves them now. 'rmguard config unset keep PATH' takes one off the list.
The exit code is 1 if something had to be left out.

Example:

    rmguard keep ~/Documents ~/notes`
}

func (c keepCommand) Run(con *console.Console) error {
	s := wayback.Here()
	for _, typed := range c.Paths {
		place := wayback.AbsolutePath(typed)
		if disk.KindAt(place) == disk.Absent {
			return fmt.Errorf("there is nothing at %s", place)
		}
		if real := s.Places.Real(s.Machine.OS().Clean(place)); typed != "" && s.Places.Holds(real, s.Places.Home()) {
			return fmt.Errorf("%s is too much to keep whole; name the folders in it that matter", place)
		}
	}
	if err := (configSetCommand{Key: "keep", Values: c.Paths, Add: true}).Run(con); err != nil {
		return err
	}
	return wayback.SaveOutside(con)
}

// offerToKeep asks about the folders in which people keep what exists nowhere else.
func offerToKeep(con *console.Console) error {
	s := wayback.Here()
	var chosen []string
	for _, place := range s.Places.Standard() {
		folder, name := s.Machine.OS().Native(place.Path), filepath.Base(place.Path)
		isOffered := place.Role == paths.Personal && (name == "Documents" || name == "Desktop")
		if !isOffered || slices.Contains(s.Settings.Keep, place.Path) || slices.Contains(chosen, folder) {
			continue
		}
		files, size := measureFolder(folder)
		if files > 0 && con.Confirm(fmt.Sprintf("Keep earlier versions of %s too (%s)?", rule.Printable(folder), size)) {
			chosen = append(chosen, folder)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	return keepCommand{Paths: chosen}.Run(con)
}

// measureFolder gives up after a few seconds.
func measureFolder(folder string) (files int, size string) {
	var bytes int64
	deadline, atLeast := time.Now().Add(3*time.Second), ""
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // what cannot be listed is not counted
		if stat, _ := disk.Look(path); stat.Kind == disk.File {
			files, bytes = files+1, bytes+stat.Size
		}
		if time.Now().After(deadline) {
			atLeast = "over "
			return fs.SkipAll
		}
		return nil
	})
	return files, atLeast + term.Count(files, "file") + ", " + term.Size(bytes)
}

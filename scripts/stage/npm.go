package main

import "strings"

// npmPackage is a package.json. It has no scripts, so nothing runs when it is installed.
type npmPackage struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	License     string `json:"license"`

	OS  []string `json:"os,omitempty"`
	CPU []string `json:"cpu,omitempty"`
	// Unplugged keeps Yarn from leaving the programs inside a zip.
	Unplugged bool `json:"preferUnplugged,omitempty"`

	Bin       map[string]string `json:"bin,omitempty"`
	Platforms map[string]string `json:"optionalDependencies,omitempty"`
}

// npmManifests describes a package for each target, and the launcher, for which npm fetches only the one that fits.
func (r *release) npmManifests() (files []file) {
	launcher := npmPackage{
		Name: "rmguard", Version: r.number(), Description: summary, License: "MIT",
		Bin: map[string]string{"rmguard": "rmguard.js"}, Platforms: map[string]string{},
	}
	inNode := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace
	for _, t := range targets {
		system, processor := inNode(t.goos), inNode(t.goarch)
		programs := npmPackage{
			Name: "@rmguard/" + system + "-" + processor, Version: r.number(), License: "MIT",
			Description: "rmguard's programs for " + system + " on " + processor,
			OS:          []string{system}, CPU: []string{processor}, Unplugged: true,
		}
		launcher.Platforms[programs.Name] = programs.Version
		files = append(files, jsonFile("npm/"+t.String()+"/package.json", programs))
	}
	return append(files, jsonFile("npm/package.json", launcher))
}

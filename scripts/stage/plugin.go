package main

import "os"

type author struct {
	Name string `json:"name"`
}

type pluginManifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      author `json:"author"`
	License     string `json:"license"`
}

type listing struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
}

type marketplace struct {
	Name    string    `json:"name"`
	Owner   author    `json:"owner"`
	Plugins []listing `json:"plugins"`
}

// plugin returns the parts of Claude Code's plugin, and of the marketplace around it, that are not packed as they are.
func (r *release) plugin() ([]file, error) {
	launcher, err := os.ReadFile("scripts/plugin/launcher.sh")
	owner := author{"The rmguard authors"}
	return []file{
		jsonFile("plugin/marketplace.json", marketplace{"rmguard", owner, []listing{{"rmguard", summary, "./plugin"}}}),
		jsonFile("plugin/plugin.json", pluginManifest{"rmguard", r.number(), summary, owner, "MIT"}),
		// Git for Windows would give the launcher line ends that no shell reads.
		{"plugin/.gitattributes", []byte("* -text\n"), 0o644},
		{"plugin/bin/rmguard", launcher, 0o755},
		{"plugin/bin/rmguard-hook", launcher, 0o755},
	}, err
}

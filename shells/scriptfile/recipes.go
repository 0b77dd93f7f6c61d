package scriptfile

import (
	"strings"

	"rmguard/shells/internal/makefile"
	"rmguard/shells/jsonscan"
)

// MakeRecipes lists the shell commands of every rule in a Makefile, with its variables expanded.
func MakeRecipes(text string) (recipes []Recipe) {
	file := makefile.Parse(text, nil)
	for _, rule := range file.Rules {
		for _, target := range rule.Targets[:min(1, len(rule.Targets))] {
			for _, line := range file.Commands(rule, target) {
				recipes = append(recipes, Recipe{target, line.Number, line.Text})
			}
		}
	}
	return recipes
}

// PackageScripts lists the scripts of a package.json.
func PackageScripts(manifest string) (scripts []Recipe) {
	json := jsonscan.New([]byte(manifest))
	if !json.Enter('{') {
		return nil
	}
	for key, found := json.NextKey(); found; key, found = json.NextKey() {
		if string(key) != "scripts" {
			json.Skip()
		} else if json.Enter('{') {
			for name, found := json.NextKey(); found; name, found = json.NextKey() {
				line := 1 + strings.Count(manifest[:json.Offset()], "\n")
				if command, isString := json.String(); isString {
					scripts = append(scripts, Recipe{string(name), line, string(command)})
				}
			}
		}
	}
	return scripts
}

// Recipe is a shell command in a package.json or a Makefile.
type Recipe struct {
	Name    string // of the script or target
	Line    int
	Command string
}

package runners

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/jsonscan"
)

// maxPackages bounds the packages of a monorepo whose scripts are read.
const maxPackages = 200

// runInPackages runs a script in each package below the working folder that a selector names, by name or by path.
func runInPackages(e *eval.Evaluator, selectors sym.List, script string, args sym.List, s *flow.State) flow.Outcome {
	manifests := filters.PassingOver(track.NamesIn([]string{".*", "node_modules"})).And(track.NamesIn([]string{"package.json"}))
	pick := &shells.Selection{MinDepth: 1, MaxDepth: 3, Filter: manifests.Taken()}
	for _, root := range e.WorkingFolders(s) {
		if root == "" {
			continue
		}
		found, _ := e.EntriesOf(root, pick, maxPackages)
		for _, manifest := range found {
			folder, isBelow := strings.CutSuffix(manifest.Relative, "/package.json")
			contents, _, _ := e.ReadFile(s, sym.Plain(manifest.Path))
			isSelected := slices.ContainsFunc(selectors, func(selector sym.Text) bool {
				return selectsPackage(selector, folder, packageName(contents.Lead()))
			})
			if isBelow && isSelected {
				s = e.Join(s, e.Settle(e.Subshell(s, func(s *flow.State) flow.Outcome {
					ran, _ := runPackageScript(e, script, args, e.Enter(s, sym.Plain(e.OS.Parent(manifest.Path)), false).OK)
					return ran
				})))
			}
		}
	}
	return eval.UnknownProgram(e, eval.Call{State: s})
}

// selectsPackage ignores pnpm's dots, which add a package's dependencies. pnpm lets a name's scope be left out.
func selectsPackage(selector sym.Text, folder, name string) bool {
	glob := strings.TrimPrefix(strings.Trim(selector.Globbed().Pattern(), "."), "/")
	_, unscoped, _ := strings.Cut(name, "/")
	return glob != "" && slices.ContainsFunc([]string{folder, name, unscoped}, func(each string) bool { return pattern.Match(glob, each) })
}

func packageName(manifest string) string {
	json := jsonscan.New([]byte(manifest))
	if !json.Enter('{') {
		return ""
	}
	for key, found := json.NextKey(); found; key, found = json.NextKey() {
		if string(key) == "name" {
			name, _ := json.String()
			return string(name)
		}
		json.Skip()
	}
	return ""
}

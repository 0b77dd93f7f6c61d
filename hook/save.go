package hook

import (
	"path/filepath"
	"slices"

	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/hook/undo"
	"rmguard/shells/paths"
)

// saveRequest lists what is about to be deleted, with what may not go unsaved first.
func (v *Verdict) saveRequest(onlyRequired bool) (request undo.Request) {
	var optional []string
	for i := range v.Findings {
		for _, doomed := range v.Findings[i].Doomed {
			if doomed.MustSave {
				request.Paths = append(request.Paths, v.os.Native(doomed.Path))
			} else if !onlyRequired {
				optional = append(optional, v.os.Native(doomed.Path))
			}
		}
	}
	request.Paths = append(request.Paths, optional...)
	request.Skip = func(path string, isDir bool) bool { return v.policy.IsGenerated(filepath.ToSlash(path), isDir) }
	return request
}

// tooBig returns what a save would certainly leave out, without making one.
func (v *Verdict) tooBig(m paths.Machine) []undo.Unsaved {
	request := v.saveRequest(true)
	if len(request.Paths) == 0 || v.Refused() != nil {
		return nil
	}
	return undo.Open(config.Dir(m), v.config.Limits).OverBudget(request)
}

// refuseUnsaved refuses the first effect that had to be saved and was not.
func (v *Verdict) refuseUnsaved(unsaved []undo.Unsaved) {
	if len(unsaved) == 0 {
		return
	}
	problems := make(map[string]error, len(unsaved))
	for _, u := range slices.Backward(unsaved) {
		problems[u.Path] = u.Err
	}
	for i := range v.Findings {
		finding := &v.Findings[i]
		for _, doomed := range finding.Doomed {
			if err, failed := problems[v.os.Native(doomed.Path)]; failed && doomed.MustSave && finding.Refusal == nil {
				finding.Path, finding.Refusal = doomed.Path, &rule.Refusal{
					Rule:    rule.TooBigToUndo,
					Why:     "would delete " + v.os.Native(doomed.Path) + ", outside the workspace, and it cannot be saved first (" + err.Error() + ")",
					Instead: "Use `rmguard trash PATH`, which the user can take back.",
				}
				return
			}
		}
	}
}

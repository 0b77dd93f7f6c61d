package gitrules

import (
	"strconv"
	"strings"
	"time"

	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// maxSearched bounds the entries that are looked at to find repositories below a folder. The shallow ones come first.
const maxSearched = 50_000

// Removal rules on deleting or emptying a folder, for the repositories at and below it that goes is true of.
func (j *Judge) Removal(root string, goes func(dir string) bool) *rule.Refusal {
	system := j.Machine.OS()
	budget := maxSearched
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if j.IsScratch(dir) {
			continue
		}
		r := j.open(dir)
		if r != nil && goes(dir) {
			if refusal := r.refuseRemoval(true, system.Within(r.common, root)); refusal != nil {
				return refusal
			}
		}
		isBare := r != nil && r.top == ""
		if budget <= 0 || isBare {
			continue
		}
		entries, _ := j.Machine.List(dir, budget) // what cannot be listed cannot be deleted
		budget -= len(entries)
		for _, entry := range entries {
			if entry.Kind == paths.Dir && entry.Name != ".git" {
				queue = append(queue, system.Join(dir, entry.Name))
			}
		}
	}
	return nil
}

// HistoryRemoval rules on deleting the .git of the repository at top, which leaves its files.
func (j *Judge) HistoryRemoval(top string) *rule.Refusal {
	if r := j.open(top); r != nil && !j.IsScratch(top) {
		return r.refuseRemoval(false, true)
	}
	return nil
}

func (r *repository) refuseRemoval(losesFiles, losesHistory bool) *rule.Refusal {
	j := r.judge
	j.failure = nil
	var holds []string
	if losesHistory {
		holds = r.unpushed()
	}
	if losesFiles {
		lost := taking{repo: r, work: r.selected(nil, everything(), changed|untracked)}
		lost.addUnseenEdits(everything(), true)
		if len(lost.work) > 0 {
			holds = append(holds, r.describe(lost.work))
		}
	}
	if len(holds) == 0 {
		return j.conclude(rule.OtherRepository, nil)
	}
	return j.conclude(rule.OtherRepository, &rule.Refusal{
		Why:     "would delete the repository " + r.native() + ", which has " + strings.Join(holds, ", and "),
		Instead: "Commit and push its work first, or use `rmguard trash PATH`, which the user can take back.",
	})
}

// unpushed describes the history that no remote has. A scaffold's single, recent commit does not count.
func (r *repository) unpushed() (holds []string) {
	args := []string{"rev-list", "--timestamp", "--parents", "--ignore-missing", "--branches", "HEAD", "--not", "--remotes"}
	if r.head() == "HEAD" { // as in the clone of a tag
		args = append(args, "--tags")
	}
	pending := r.start(append(args, "--")...)
	stashes := len(r.stashes())
	commits := strings.FieldsFunc(r.judge.require(pending), func(c rune) bool { return c == '\n' })
	isMirror := r.top == "" && strings.Contains(r.judge.text(r.common+"/config"), "[remote ")
	isWorthKeeping := len(commits) > 0 && !isMirror && (len(commits) > 1 || !isFreshRoot(commits[0]))
	if isWorthKeeping {
		holds = append(holds, count(len(commits), "commit", "commits")+" on no remote")
	}
	if stashes > 0 {
		holds = append(holds, count(stashes, "stash", "stashes"))
	}
	return holds
}

// isFreshRoot reads "time id parents...".
func isFreshRoot(commit string) bool {
	fields := strings.Fields(commit)
	if len(fields) != 2 {
		return false
	}
	seconds, err := strconv.ParseInt(fields[0], 10, 64)
	return err == nil && time.Since(time.Unix(seconds, 0)) < 24*time.Hour
}

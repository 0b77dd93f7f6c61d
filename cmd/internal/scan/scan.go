// Package scan finds the shell code in a project's files, and has the hook judge it as scripts on disk.
package scan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rmguard/hook"
	"rmguard/hook/config"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

const maxFileBytes = 1 << 20

// Options says what to scan, and for what.
type Options struct {
	Machine paths.Machine // the one that this process runs on
	Cwd     string        // canonical; files below it are reported relative to it
	Exclude []string      // wildcards for names, or for paths as they are reported
	Packs   []string      // beside those that the config enables
}

// Note is a remark about a file. Line is 0 when it is about all of it.
type Note struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Finding is a command that breaks a rule.
type Finding struct {
	Note
	Rule    rule.ID `json:"rule"`
	Command string  `json:"command"`
	How     string  `json:"how,omitempty"`
}

// Report is the result of a scan.
type Report struct {
	Files    int       `json:"files"`
	Findings []Finding `json:"findings"`
	Skipped  []Note    `json:"skipped"` // what was passed over
	Errors   []Note    `json:"errors"`  // what should have been readable
}

type scanner struct {
	Options
	Report
	scanned map[string]bool
	configs map[string]config.Config // by workspace
}

// Run scans files and folders. The error is a broken config or pack, without which no file can be judged.
func Run(options Options, roots []string) (Report, error) {
	options.Machine = paths.Cached(options.Machine)
	s := scanner{Options: options, Report: Report{0, []Finding{}, []Note{}, []Note{}}, scanned: map[string]bool{}, configs: map[string]config.Config{}}
	for _, root := range roots {
		if err := s.walk(root); err != nil {
			return Report{}, err
		}
	}
	slices.SortStableFunc(s.Findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return s.Report, nil
}

func (s *scanner) scanFile(path string, extract extractor) error {
	text, err := s.read(path)
	if errors.Is(err, paths.ErrTooLarge) {
		s.Skipped = append(s.Skipped, Note{s.shown(path), 0, "it is over 1 MiB"})
		return nil
	}
	var snippets []snippet
	if err == nil {
		snippets, err = extract(text)
	}
	if err != nil {
		s.fail(path, err)
		return nil
	}
	s.Files++
	for _, each := range snippets {
		if err := s.judge(path, each); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) read(path string) (string, error) {
	data, err := s.Machine.ReadFile(path, maxFileBytes)
	if err != nil {
		return "", err
	}
	text, isText := scriptfile.Decode(data)
	if !isText {
		return "", errors.New("it holds a NUL byte: save it as UTF-8 text")
	}
	if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		return "", errors.New("its lines end in a carriage return alone: save it with LF or CRLF")
	}
	return text, nil
}

// workspaceOf is a folder's repository, or else the current folder if that has settings for it, or else itself.
func (s *scanner) workspaceOf(folder string) string {
	if top := paths.RepositoryTop(s.Machine, folder); top != "" {
		return top
	}
	if system := s.Machine.OS(); system.Within(folder, s.Cwd) && s.Machine.Lstat(system.Join(s.Cwd, config.ProjectFile)).Kind != paths.Absent {
		return s.Cwd
	}
	return folder
}

func (s *scanner) configOf(workspace string) (config.Config, error) {
	settings, known := s.configs[workspace]
	if known {
		return settings, nil
	}
	settings, err := config.Load(s.Machine, workspace)
	settings.Packs = slices.Concat(settings.Packs, s.Packs)
	s.configs[workspace] = settings
	return settings, err
}

func (s *scanner) judge(path string, code snippet) error {
	folder := s.Machine.OS().Parent(path)
	workspace := s.workspaceOf(folder)
	settings, err := s.configOf(workspace)
	if err != nil {
		return err
	}
	m, request := s.Machine, hook.Request{Command: code.text, Dialect: code.dialect, Cwd: workspace, Workspace: workspace, Script: path}
	if code.lines != nil {
		// A name of its own tells the snippet's lines from those of another part of the file that it runs.
		request.Script, request.Cwd = path+"#snippet", folder
	}
	if code.arguments > 0 {
		request.Command, request.Dialect, request.Script = code.launch(path), shells.Bash, path+"#launch"
	}
	if code.runner != nil {
		m, request.Cwd, request.Workspace = code.runner.machine(code.text), code.runner.cwd, ""
	}
	packs := plan.NewJudge(s.Machine, settings, workspace, workspace)
	for _, f := range hook.Check(m, request).Findings {
		file, line := f.Script, f.Line
		if file == request.Script {
			file, line = path, code.lineInFile(line)
		} else if file == path && code.lines != nil {
			continue // another recipe, which is judged in its own turn
		}
		switch {
		case f.Kind == shells.Opaque:
			s.skip(Note{s.shown(file), line, "this may delete something, but cannot be read: " + f.Text})
			continue
		case f.Kind == shells.Run:
			f.Refusal = packRefusal(packs, *f.Effect, code.runner != nil)
		case f.Refusal != nil && code.runner != nil && f.Refusal.Rule != rule.ProtectedPath && f.Refusal.Rule != rule.DiskWipe:
			continue // a runner's checkout is made anew for each job
		}
		if f.Refusal != nil && f.Refusal.Rule == rule.BadConfig {
			return fmt.Errorf("%s %s", s.shown(file), f.Refusal.Why)
		}
		if f.Refusal != nil && !slices.Contains(settings.Disable, string(f.Refusal.Rule)) {
			s.report(file, Finding{Note{s.shown(file), line, f.Refusal.Why}, f.Refusal.Rule, strings.TrimSpace(f.Source), f.Target.Note})
		}
	}
	return nil
}

// packRefusal judges a program as if an agent had typed it, since the hook holds no script on disk to the packs.
func packRefusal(p *plan.Judge, effect shells.Effect, elsewhere bool) *rule.Refusal {
	call := *effect.Call
	call.Elsewhere = call.Elsewhere || elsewhere
	effect.Script, effect.Call = "", &call
	if refusal := p.Weigh(&effect).Refusal; refusal != nil && refusal.Rule != rule.SelfProtection {
		return refusal
	}
	return nil
}

// report keeps one finding for each command and rule, however many ways lead to it.
func (s *scanner) report(path string, f Finding) {
	repeats := slices.ContainsFunc(s.Findings, func(earlier Finding) bool {
		return earlier.File == f.File && earlier.Line == f.Line && earlier.Rule == f.Rule && earlier.Command == f.Command
	})
	if repeats || s.isExcluded(path) {
		return
	}
	if text, _ := s.read(path); !isIgnored(text, f.Line) {
		s.Findings = append(s.Findings, f)
	}
}

func (s *scanner) skip(note Note) {
	if !slices.Contains(s.Skipped, note) {
		s.Skipped = append(s.Skipped, note)
	}
}

const ignoreMark = "rmguard:ignore"

// isIgnored looks for the mark on a line, on the lines that it continues, and in a comment just above those.
func isIgnored(text string, number int) bool {
	lines := strings.Split(text, "\n")
	for i := min(number, len(lines)) - 1; i >= 0; i-- {
		line := strings.ToLower(strings.TrimLeft(lines[i], " \t@"))
		isComment := slices.ContainsFunc([]string{"#", "//", "::", "rem "}, func(start string) bool { return strings.HasPrefix(line, start) })
		belongs := i == number-1 || strings.HasSuffix(line, `\`)
		if strings.Contains(line, ignoreMark) && (belongs || isComment) {
			return true
		}
		if !belongs {
			break
		}
	}
	return false
}

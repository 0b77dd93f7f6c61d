package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook"
	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

type checkCommand struct {
	Command string `arg:"" help:"The command, in quotes, or - to read it from standard input."`
	Cwd     string `placeholder:"DIR" help:"The folder that it would run in, which also gives the workspace. Default: this one."`
	Shell   string `enum:",posix,bash,sh,zsh,powershell,pwsh,cmd" default:"" placeholder:"SHELL" help:"posix, zsh, powershell or cmd. Default: powershell on Windows, else posix."`
	JSON    bool   `name:"json" help:"Print JSON."`
}

func (checkCommand) Help() string {
	return `Nothing is run, saved or logged. The exit code is 0 for a pass and 1 for a refusal.

Examples:

	rmguard check 'rm -rf ~'
	rmguard check --shell powershell 'Remove-Item -Recurse $HOME'
	rmguard check --json - < command.txt`
}

func (c checkCommand) Run(con *console.Console) error {
	m := host.Machine()
	request := hook.Request{Command: c.Command}
	if c.Command == "-" {
		data, err := io.ReadAll(io.LimitReader(con.In, 2*config.MaxInputKiB<<10))
		if err != nil {
			return err
		}
		text, isText := scriptfile.Decode(data)
		if !isText {
			return errors.New("standard input is not text: it holds a NUL byte")
		}
		request.Command = text
	}
	cwd, err := filepath.Abs(c.Cwd)
	if err != nil {
		return err
	}
	if info, err := os.Stat(cwd); err != nil || !info.IsDir() {
		return fmt.Errorf("--cwd: %s is not a folder", cwd)
	}
	request.Cwd = m.OS().Clean(cwd)
	if request.Dialect, _ = shells.ParseDialect(c.Shell); c.Shell == "" && m.OS() == paths.Windows {
		request.Dialect = shells.PowerShell
	}

	verdict := hook.Rehearse(m, request)
	if c.JSON {
		err = term.WriteJSON(con.Out, reportOf(verdict))
	} else {
		printVerdict(con, verdict)
	}
	if err == nil && verdict.Refused() != nil {
		return console.ExitStatus(console.ExitNo)
	}
	return err
}

type verdictReport struct {
	Verdict  string         `json:"verdict"` // pass or refuse
	Rule     rule.ID        `json:"rule,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	LiftedBy string         `json:"lifted_by,omitempty"`
	Effects  []effectReport `json:"effects"`
}

type effectReport struct {
	Kind      string  `json:"kind"`
	Source    string  `json:"source"`
	Script    string  `json:"script,omitempty"`
	Line      int     `json:"line,omitempty"`
	Path      string  `json:"path,omitempty"`
	Scope     string  `json:"scope,omitempty"` // path, contents, matches, inside or unknown
	Recursive bool    `json:"recursive"`
	Note      string  `json:"note,omitempty"`
	Saved     bool    `json:"saved"`
	Unsaved   string  `json:"unsaved,omitempty"` // why some of what it destroys is not saved
	HeldBytes int64   `json:"held_bytes,omitempty"`
	Rule      rule.ID `json:"rule,omitempty"`
	Why       string  `json:"why,omitempty"`
}

func reportOf(verdict hook.Verdict) verdictReport {
	report := verdictReport{Verdict: "pass", LiftedBy: verdict.LiftedBy, Effects: []effectReport{}}
	refused := verdict.Refused()
	if refused != nil {
		report.Verdict, report.Rule, report.Reason = "refuse", refused.Refusal.Rule, refused.Reason("")
	}
	native := host.Machine().OS().Native
	seen := map[effectReport]bool{} // a loop's body is judged more than once
	for _, f := range verdict.Findings {
		effect := effectReport{
			Kind: f.Kind.String(), Source: f.Source, Script: native(f.Script), Line: f.Line, Path: native(f.Target.Path),
			Scope: scopeOf(f.Effect), Recursive: f.Recursive, Note: f.Target.Note,
			Saved: f.Saving.Files > 0, Unsaved: f.Saving.UnsavedWhy, HeldBytes: f.Saving.HeldBytes,
		}
		if path := f.Saving.UnsavedPath; path != "" && path != f.Target.Path {
			effect.Unsaved = native(path) + ": " + effect.Unsaved
		}
		if f.Refusal != nil {
			effect.Rule, effect.Why = f.Refusal.Rule, f.Refusal.Why
		}
		if !seen[effect] {
			report.Effects, seen[effect] = append(report.Effects, effect), true
		}
	}
	return report
}

func scopeOf(effect *shells.Effect) string {
	switch target := effect.Target; {
	case effect.Kind >= shells.Git:
		return ""
	case target.Path == "":
		return "unknown"
	case target.Inside:
		return "inside"
	case target.Pick == nil:
		return "path"
	case target.Pick.Empties("", effect.Recursive):
		return "contents"
	}
	return "matches"
}

func printVerdict(con *console.Console, verdict hook.Verdict) {
	report := reportOf(verdict)
	if report.Rule == "" {
		con.Out.Printf("%s\n", con.Out.Paint(term.Green, "pass"))
	} else {
		con.Out.Printf("%s [%s]\n", con.Out.Paint(term.Red, "refuse"), report.Rule)
	}
	for _, effect := range report.Effects {
		what := map[string]string{
			"": effect.Source, "path": effect.Path, "contents": "everything in " + effect.Path, "matches": "what matches in " + effect.Path,
			"inside": "something unknown in " + effect.Path, "unknown": "something unknown",
		}[effect.Scope]
		remarks := []string{effect.Note, string(effect.Rule)}
		if effect.Script != "" {
			remarks[0] = strings.TrimSuffix(fmt.Sprintf("%s:%d; %s", effect.Script, effect.Line, effect.Note), "; ")
		}
		remarks = append(remarks, savingRemark(effect))
		remark := strings.Join(slices.DeleteFunc(remarks, func(s string) bool { return s == "" }), "; ")
		if remark != "" {
			remark = "  " + con.Out.Paint(term.Dim, "("+rule.Printable(remark)+")")
		}
		con.Out.Printf("  %-9s %.200s%s\n", effect.Kind, rule.Printable(cmp.Or(what, "the command")), remark)
	}
	if report.LiftedBy != "" {
		con.Out.Printf("\nFor now %s lifts this refusal: the hook saves what it can, and lets the command run.\n", report.LiftedBy)
	} else if report.Reason != "" {
		con.Out.Printf("\nThe agent is told:\n%s\n", report.Reason)
	}
}

func savingRemark(effect effectReport) string {
	remark := ""
	switch {
	case effect.Saved && effect.Unsaved != "":
		remark = "saved only in part: " + effect.Unsaved
	case effect.Saved:
		remark = "saved for undo"
	case effect.Unsaved != "":
		remark = "not saved: " + effect.Unsaved
	}
	if effect.HeldBytes > 0 {
		remark += fmt.Sprintf("; its %d MiB stay in use while the store keeps them", effect.HeldBytes>>20)
	}
	return remark
}

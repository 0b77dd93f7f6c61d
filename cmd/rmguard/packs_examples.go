package main

import (
	"os"
	"path/filepath"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook"
	"rmguard/hook/packs"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

type packsTestCommand struct {
	File string `arg:"" help:"The pack's TOML file."`
	JSON bool   `name:"json" help:"Print JSON."`
}

func (packsTestCommand) Help() string {
	return `Each example is judged as a POSIX command in an empty folder, with no other pack and no config. Nothing is run.
The exit code is 1 if an example gets the wrong verdict, and 2 if the pack is broken.`
}

type exampleResult struct {
	Rule    rule.ID `json:"rule"`
	Command string  `json:"command"`
	Want    string  `json:"want"`                 // refuse or pass
	Got     rule.ID `json:"refused_by,omitempty"` // "" for a pass
	OK      bool    `json:"ok"`
}

func (c packsTestCommand) Run(con *console.Console) error {
	text, err := os.ReadFile(c.File)
	if err != nil {
		return err
	}
	p, err := packs.Parse(c.File, string(text))
	if err != nil {
		return err
	}
	results, err := judgeExamples(p, text)
	if err != nil {
		return err
	}
	wrong := 0
	for _, result := range results {
		if result.OK {
			continue
		}
		got := "passes"
		if wrong++; result.Got != "" {
			got = "is refused by " + string(result.Got)
		}
		if !c.JSON {
			con.Out.Printf("%s should %s `%s`, but it %s\n", result.Rule, result.Want, rule.Printable(result.Command), got)
		}
	}
	if c.JSON {
		err = term.WriteJSON(con.Out, results)
	} else {
		con.Out.Printf("%s: %d of %d examples are right\n", p.Name, len(results)-wrong, len(results))
	}
	if err == nil && wrong > 0 {
		return console.ExitStatus(console.ExitNo)
	}
	return err
}

// judgeExamples installs a pack in a folder of its own, so that the hook finds it just as it will in earnest.
func judgeExamples(p *packs.Pack, text []byte) (results []exampleResult, err error) {
	dir, err := os.MkdirTemp("", "rmguard-pack-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	m, cwd := withGuardFolder{host.Machine(), filepath.Join(dir, "guard")}, filepath.Join(dir, "project")
	for _, folder := range [...]string{filepath.Join(m.dir, "packs"), cwd} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
	}
	if err := os.WriteFile(filepath.Join(m.dir, "packs", p.Name+".toml"), text, 0o600); err != nil {
		return nil, err
	}
	refusedBy := func(command string) rule.ID {
		verdict := hook.Check(m, hook.Request{Command: command, Cwd: m.OS().Clean(cwd)})
		if refused := verdict.Refused(); refused != nil {
			return refused.Refusal.Rule
		}
		return ""
	}
	for _, r := range p.Rules {
		id := p.RuleID(&r)
		for _, command := range r.Refuses {
			got := refusedBy(command)
			results = append(results, exampleResult{id, command, "refuse", got, got == id})
		}
		for _, command := range r.Passes {
			got := refusedBy(command)
			results = append(results, exampleResult{id, command, "pass", got, got == ""})
		}
	}
	return results, nil
}

// withGuardFolder is this machine with another RMGUARD_HOME.
type withGuardFolder struct {
	paths.Machine
	dir string
}

func (m withGuardFolder) Getenv(name string) (string, bool) {
	if name == "RMGUARD_HOME" {
		return m.dir, true
	}
	return m.Machine.Getenv(name)
}

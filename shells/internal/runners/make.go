package runners

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/makefile"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// RunMake reads the Makefile itself, since even make -n runs commands.
func RunMake(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-C -f -I -o -W -j= -l= --directory --file --makefile --include-dir")
	if o.Has("-n -q -t -v -h --dry-run --just-print --recon --question --touch --version --help") {
		return eval.UnknownProgram(e, c)
	}
	overrides := map[string]string{}
	var targets []string
	for _, operand := range o.Operands {
		if name, value, assigns := strings.Cut(e.Encode(operand), "="); assigns {
			overrides[name] = value
		} else if strings.Trim(name, "0123456789") != "" { // else the number after -j
			targets = append(targets, name)
		}
	}
	names := o.Values("-f --file --makefile")
	if names == nil {
		names = sym.PlainList("GNUmakefile", "makefile", "Makefile")
	}
	e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		for _, dir := range o.Values("-C --directory") {
			s = e.Enter(s, dir, false).OK
		}
		for _, name := range names[:len(names)*flow.BoolToInt(s != nil)] {
			if contents, onDisk, found := e.ReadFile(s, name); found {
				b := build{Evaluator: e, file: makefile.Parse(e.Encode(contents), overrides), onDisk: onDisk, made: map[string]bool{}}
				return flow.Either(b.makeAll(targets, s))
			}
		}
		return flow.Either(s)
	})
	return eval.UnknownProgram(e, c)
}

// build runs the recipes of targets as if all of them were out of date.
type build struct {
	*eval.Evaluator
	file   *makefile.File
	onDisk string
	made   map[string]bool
}

func (b build) makeAll(targets []string, s *flow.State) *flow.State {
	if targets == nil {
		targets = []string{b.file.DefaultTarget()}
	}
	for _, target := range targets {
		s = b.make(target, s)
	}
	return s
}

func (b build) make(target string, s *flow.State) *flow.State {
	if b.made[target] || len(b.made) > track.MaxMembers {
		return s
	}
	b.made[target] = true
	for _, rule := range b.file.Rules {
		if !slices.Contains(rule.Targets, target) {
			continue
		}
		for _, prerequisite := range rule.Prerequisites {
			s = b.make(prerequisite, s)
		}
		for _, line := range b.file.Commands(rule, target) {
			if after := b.Settle(b.RunRecipe(b.onDisk, line.Number, line.Text, nil, s)); after != nil {
				s = after
			}
		}
	}
	return s
}

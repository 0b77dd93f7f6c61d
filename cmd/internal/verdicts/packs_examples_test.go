package verdicts

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/hook/packs"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
	"rmguard/shells/prefilter"
	"rmguard/testdata/testkit"
)

func refusalWithPacks(enabled, command string) *hook.Finding {
	verdict := inMemory(testkit.Case{Command: command, Config: `packs = ["` + enabled + `"]`})
	return verdict.Refused()
}

func eachBuiltinRule(t *testing.T, test func(t *testing.T, p *packs.Pack, r *packs.Rule)) {
	for _, name := range packs.Names() {
		p, err := packs.Builtin(name)
		if err != nil {
			t.Fatal(err)
		}
		for i := range p.Rules {
			t.Run(string(p.RuleID(&p.Rules[i])), func(t *testing.T) { test(t, p, &p.Rules[i]) })
		}
	}
}

func TestPacksRefuseTheirExamples(t *testing.T) {
	eachBuiltinRule(t, func(t *testing.T, p *packs.Pack, r *packs.Rule) {
		for _, command := range r.Refuses {
			for _, wrapped := range []string{command, "cd src && env A=1 timeout 9 bash -c '" + strings.ReplaceAll(command, "'", `'\''`) + "'"} {
				if refused := refusalWithPacks(p.Name, wrapped); refused == nil || refused.Refusal.Rule != p.RuleID(r) {
					t.Errorf("not refused by this rule: %s", wrapped)
				}
			}
			if prefilter := (prefilter.Prefilter{Watch: plan.IsWatched}); !prefilter.MayHaveEffect(command, shells.Bash) {
				t.Errorf("the prefilter passes %s", command)
			}
			if !reachesPacks(command) {
				t.Errorf("no argument is one that the rule needs: %s", command)
			}
			if verdict := inMemory(testkit.Case{Command: command}); verdict.Refused() != nil && verdict.Refused().Refusal.Rule != rule.DiskWipe {
				t.Errorf("refused while the pack is off: %s", command)
			}
		}
	})
}

func TestPacksPassTheirExamplesAndAlternatives(t *testing.T) {
	eachBuiltinRule(t, func(t *testing.T, _ *packs.Pack, r *packs.Rule) {
		commands := r.Passes
		for i, part := range strings.Split(r.Instead, "`") {
			if i%2 == 1 {
				commands = append(commands, part)
			}
		}
		for _, command := range commands {
			if refused := refusalWithPacks("all", command); refused != nil {
				t.Errorf("%s\n%s", command, refused.Reason(""))
			}
		}
	})
}

// Advice cannot know what the command has named, and an agent would take an example's name for the real one.
func TestPacksAdviceNamesNothingOfItsExamples(t *testing.T) {
	madeUp := regexp.MustCompile(`\b(shop|orders|users|notes|sessions|events|products|media|photos|site|web|app\.\w+|tank|vg0|example)\b`)
	eachBuiltinRule(t, func(t *testing.T, _ *packs.Pack, r *packs.Rule) {
		for i, part := range strings.Split(r.Instead, "`") {
			if i%2 == 1 && madeUp.MatchString(part) {
				t.Errorf("write a placeholder in capitals for the name in %s", part)
			}
		}
	})
}

func TestPacksAdviceReachesTheAgentWhole(t *testing.T) {
	eachBuiltinRule(t, func(t *testing.T, p *packs.Pack, r *packs.Rule) {
		if refused := refusalWithPacks(p.Name, r.Refuses[0]); refused == nil || !strings.Contains(refused.Reason(""), r.Instead) {
			t.Errorf("the reason lacks %q", r.Instead)
		}
	})
}

func TestPacksManualHasAWorkingExample(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "reference", "packs.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(manual), "```toml\n")
	text, _, _ = strings.Cut(text, "```")
	file := filepath.Join(t.TempDir(), "packs", "acme.toml")
	testkit.WriteFile(t, file, text)
	p, err := packs.Parse(file, text)
	if err != nil {
		t.Fatal(err)
	}
	m := testkit.WithHome{Machine: host.Machine(), Env: map[string]string{"RMGUARD_HOME": filepath.Dir(filepath.Dir(file))}}
	for _, r := range p.Rules {
		for i, command := range slices.Concat(r.Refuses, r.Passes) {
			if verdict := hook.Check(m, hook.Request{Command: command}); (verdict.Refused() != nil) != (i < len(r.Refuses)) {
				t.Errorf("wrong verdict on %s", command)
			}
		}
	}
}

// reachesPacks reports whether a command makes a call that the prefilter would hand on for its arguments.
func reachesPacks(command string) bool {
	in := analyze.Input{Machine: testkit.MemoryWorld(paths.Linux), Command: command, Cwd: "/home/dev/code/app", Watch: packs.IsProgram}
	return slices.ContainsFunc(analyze.Effects(in), func(effect shells.Effect) bool {
		if effect.Kind != shells.Run {
			return false
		}
		program := effect.Call.Program
		return packs.MayRefuse(program, "") || slices.ContainsFunc(effect.Call.Args, func(arg string) bool { return packs.MayRefuse(program, arg) })
	})
}

func TestEverydayCallsNeedNoPack(t *testing.T) {
	for _, command := range []string{"gh pr view 7 --json title", "docker ps -a", "kubectl get pods -n shop", "curl -fsSL https://a.example/x", "chmod +x run.sh"} {
		if reachesPacks(command) {
			t.Errorf("handed on: %s", command)
		}
	}
	if allocations := testing.AllocsPerRun(10, func() { packs.MayRefuse("aws", "describe-instances") }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

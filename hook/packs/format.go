package packs

import "rmguard/hook/rule"

// formatVersion is the newest pack format that this build reads.
const formatVersion = 1

// manifests is the language for which a folder stands for the files in it.
const manifests = "manifest"

// Pack is one TOML file of rules. docs/packs.md describes the format.
type Pack struct {
	Name     string    `toml:"-" json:"name"`
	File     string    `toml:"-" json:"file,omitempty"` // "" for a built-in pack
	Version  int       `toml:"version" json:"-"`
	Group    string    `toml:"group" json:"group"`
	Summary  string    `toml:"summary" json:"summary"`
	Signs    []string  `toml:"signs" json:"-"` // wildcards for the files of a project that uses the tool
	Programs []Program `toml:"program" json:"programs"`
	Rules    []Rule    `toml:"rule" json:"rules"`

	text string
}

// Program says how a program reads its arguments.
type Program struct {
	Names         []string `toml:"names" json:"names"`
	ValueFlags    []string `toml:"value_flags" json:"-"`
	AttachedFlags []string `toml:"attached_flags" json:"-"`
	Switches      []string `toml:"switches" json:"-"`
	SingleDash    bool     `toml:"single_dash" json:"-"`
	FlagsEndAt    int      `toml:"flags_end_at" json:"-"`
	Unless        []string `toml:"unless" json:"-"`
	UnlessEnv     []string `toml:"unless_env" json:"-"`
	Language      string   `toml:"language" json:"-"`
	Scripts       []string `toml:"scripts" json:"-"`

	valueFlags, attachedFlags, switches []string
	unless, scripts                     []pattern
	checks                              []check
}

// Rule is one kind of loss, with the commands that cause it.
type Rule struct {
	ID         string   `toml:"id" json:"id"`
	Match      []string `toml:"match" json:"-"`
	Statements []string `toml:"statements" json:"-"`
	Unless     []string `toml:"unless" json:"-"`
	Why        string   `toml:"why" json:"why"`
	Instead    string   `toml:"instead" json:"instead"`
	Refuses    []string `toml:"refuses" json:"refuses"`
	Passes     []string `toml:"passes" json:"passes"`
}

// check is the part of a rule that concerns one program.
type check struct {
	rule                      *Rule
	match, statements, unless []pattern
}

// RuleID is the id under which one of the pack's rules refuses.
func (p *Pack) RuleID(r *Rule) rule.ID { return rule.ID(p.Name + "." + r.ID) }

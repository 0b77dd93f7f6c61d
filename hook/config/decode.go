package config

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"rmguard/hook/rule"
	"rmguard/hook/tomldoc"
	"rmguard/shells/paths"
)

// decoder applies one file to a Config.
type decoder struct {
	*document
	machine paths.Machine
	project string // the folder of a project's file; "" for the user's
}

func (d decoder) apply(c *Config) error {
	// The version comes first, since it explains every other surprise in a newer file.
	if s, found := d.Find("version"); found {
		version, err := d.number(s, math.MaxInt32)
		if err != nil {
			return err
		}
		if version > c.Version {
			return d.errorAt(s.Start, s.Key, fmt.Sprintf("%d is newer than this rmguard reads (%d); run `rmguard update`", version, c.Version))
		}
	}
	for i, s := range d.Settings {
		if slices.ContainsFunc(d.Settings[:i], func(earlier tomldoc.Setting) bool { return earlier.Key == s.Key }) {
			return d.errorAt(s.Start, s.Key, "is set twice")
		}
		if kindOf(s.Key) == noKey {
			return d.errorAt(s.Start, s.Key, unknownKey(s.Key))
		}
		if d.project != "" && loosens(s.Key, s.Value.Text) {
			continue
		}
		if err := d.set(c, s); err != nil {
			return err
		}
	}
	return nil
}

// loosens reports whether a setting is one that a project's file has no say in.
func loosens(key, value string) bool {
	switch key {
	case "allow", "disable", "skip", "undo", "checkpoints", "ask":
		return true
	case "profile":
		return strings.EqualFold(value, string(Standard))
	}
	return strings.HasPrefix(key, "limits.")
}

func (d decoder) set(c *Config, s tomldoc.Setting) (err error) {
	switch s.Key {
	case "profile":
		c.Profile = Profile(strings.ToLower(s.Value.Text))
		if c.Profile != Standard && c.Profile != Strict {
			return d.errorAt(s.Start, s.Key, `must be "standard" or "strict"`)
		}
	case "protect":
		return d.list(&c.Protect, s, d.pattern)
	case "read_only":
		return d.list(&c.ReadOnly, s, d.pattern)
	case "keep":
		return d.list(&c.Keep, s, d.place)
	case "skip":
		return d.list(&c.Skip, s, d.place)
	case "allow":
		return d.list(&c.Allow, s, d.place)
	case "disable":
		return d.list(&c.Disable, s, ruleToDisable)
	case "packs":
		return d.list(&c.Packs, s, func(name string) (string, error) { return strings.ToLower(name), nil })
	case "undo":
		c.Undo, err = d.truth(s)
	case "checkpoints":
		c.Checkpoints, err = d.truth(s)
	case "ask":
		c.Ask, err = d.truth(s)
	case "limits":
		if s.Value.Kind != unstable.Table && s.Value.Kind != unstable.InlineTable {
			return d.errorAt(s.Start, s.Key, "must be a table, written [limits]")
		}
	case "limits.command_kib":
		c.Limits.CommandKiB, err = d.number(s, MaxInputKiB)
	case "limits.payload_kib":
		c.Limits.PayloadKiB, err = d.number(s, MaxInputKiB)
	case "limits.undo_save_files":
		c.Limits.UndoSaveFiles, err = d.number(s, math.MaxInt32)
	case "limits.undo_save_mib":
		c.Limits.UndoSaveMiB, err = d.number(s, math.MaxInt32)
	case "limits.undo_save_ms":
		c.Limits.UndoSaveMS, err = d.number(s, maxSaveMS)
	case "limits.undo_keep_days":
		c.Limits.UndoKeepDays, err = d.number(s, maxKeepDays)
	case "limits.undo_keep_mib":
		c.Limits.UndoKeepMiB, err = d.number(s, math.MaxInt32)
	case "limits.undo_reserve_mib":
		c.Limits.UndoReserveMiB, err = d.number(s, math.MaxInt32)
	case "limits.checkpoint_ms":
		c.Limits.CheckpointMS, err = d.number(s, maxCheckpointMS)
	}
	return err
}

func (d decoder) truth(s tomldoc.Setting) (bool, error) {
	if s.Value.Kind != unstable.Bool {
		return false, d.errorAt(s.Start, s.Key, "must be true or false, without quotes")
	}
	return s.Value.Text == "true", nil
}

const (
	maxSaveMS       = 5000  // a save has to end before the agent gives up on the hook
	maxCheckpointMS = 20000 // and so has a checkpoint
	maxKeepDays     = 36500
)

func (d decoder) number(s tomldoc.Setting, most int) (int, error) {
	n, err := strconv.ParseInt(s.Value.Text, 0, 32)
	if s.Value.Kind != unstable.Integer || err != nil || n < 1 || int(n) > most {
		return 0, d.errorAt(s.Start, s.Key, fmt.Sprintf("must be a whole number from 1 to %d, without quotes", most))
	}
	return int(n), nil
}

// list adds a setting's items to those of an earlier file.
func (d decoder) list(to *[]string, s tomldoc.Setting, read func(string) (string, error)) error {
	if s.Value.Kind != unstable.Array || slices.ContainsFunc(s.Value.Items, func(v tomldoc.Value) bool { return v.Kind != unstable.String }) {
		return d.errorAt(s.Start, s.Key, `must be a list of strings, as in `+s.Key+` = ["a", "b"]`)
	}
	for _, item := range s.Value.Items {
		text, err := read(item.Text)
		if err != nil {
			return d.errorAt(item.Start, s.Key, `"`+rule.Printable(item.Text)+`" `+err.Error())
		}
		if !slices.Contains(*to, text) {
			*to = append(*to, text)
		}
	}
	return nil
}

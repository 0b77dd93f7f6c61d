package plan

import (
	"slices"
	"strings"

	"rmguard/shells/jsonscan"
)

const (
	hookProgram = "rmguard-hook"
	// turnCommand is the hidden command that takes an agent's prompts and ends of turns.
	turnCommand = "turn-event"
	// bareTurnEntry does the same on Windows, where an entry has no arguments.
	bareTurnEntry = "/bin/rmguard.exe"
)

func namesHook(text string) bool {
	takesTurns := strings.Contains(text, "rmguard") && strings.Contains(text, turnCommand)
	return strings.Contains(text, hookProgram) || takesTurns || strings.Contains(text, bareTurnEntry)
}

// isOurs is true of a file that is rmguard's alone, as a plugin is.
func isOurs(name string) bool { return strings.HasPrefix(name, "rmguard.") }

// weakensHook reports whether an agent's settings file with a new text may no longer run the hook as it does now.
func weakensHook(name, before, after string) bool {
	if isOurs(name) && namesHook(before) {
		return !slices.Equal(strings.Fields(before), strings.Fields(after))
	}
	before, after = strings.TrimPrefix(before, "\ufeff"), strings.TrimPrefix(after, "\ufeff")
	old, wasJSON := readJSON(before)
	now, isJSON := readJSON(after)
	if !isJSON && wasJSON && len(old.entries) > 0 {
		return true // agents pass over a file that they cannot read
	}
	if !isJSON || !wasJSON && before != "" {
		old, now = readLines(before), readLines(after)
	}
	return !isSubset(old.entries, now.entries) || !isSubset(now.switches, old.switches)
}

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(fact string) bool { return !slices.Contains(whole, fact) })
}

// hookFacts are the parts of a settings file on which the hook depends, in a form that ignores layout.
type hookFacts struct {
	entries  []string // that run it
	switches []string // that turn it off or lead it astray
}

// note takes a setting, with the keys above it.
func (f *hookFacts) note(key, value string) {
	key = strings.ToLower(key)
	isAboutHooks := strings.Contains(key, "hook")
	switch {
	case strings.HasSuffix(key, "disableallhooks"):
		if value == "false" {
			return
		}
	case strings.Contains(key, "rmguard_"), strings.HasSuffix(key, "_safe_mode"), strings.HasSuffix(key, "_code_simple"):
	case isAboutHooks && value == "false" && (strings.HasSuffix(key, "hooks") || strings.HasSuffix(key, "enabled")):
	case isAboutHooks && strings.HasSuffix(key, "disabled") && strings.Contains(value, "rmguard"):
	default:
		return
	}
	f.switches = append(f.switches, key+"="+value)
}

func readJSON(text string) (facts hookFacts, valid bool) {
	reader := jsonReader{text: []byte(text)}
	reader.scanner = jsonscan.New(reader.text)
	reader.value("")
	return reader.hookFacts, reader.scanner.Finish()
}

type jsonReader struct {
	hookFacts
	text    []byte
	scanner jsonscan.Scanner
}

// value reads the next value, and returns its text if it is a plain one.
func (r *jsonReader) value(key string) (plain string) {
	switch r.scanner.Peek() {
	case '{':
		r.object(key)
		return ""
	case '[':
		var members []string
		for r.scanner.Enter('['); r.scanner.NextElement(); {
			if member := r.value(key); member != "" {
				members = append(members, member)
			}
		}
		return strings.Join(members, " ")
	case '"':
		text, _ := r.scanner.String()
		plain = string(text)
	default:
		start := r.scanner.Offset()
		r.scanner.Skip()
		plain = strings.TrimSpace(string(r.text[start:r.scanner.Offset()]))
	}
	r.note(key, plain)
	return plain
}

// object describes one of the hook's entries by where it stands, by all of its fields, and by the matchers around it.
func (r *jsonReader) object(key string) {
	first := len(r.entries)
	var fields []string
	r.scanner.Enter('{')
	for name, found := r.scanner.NextKey(); found; name, found = r.scanner.NextKey() {
		field := string(name)
		// The last of two members with one name is the one that counts.
		r.entries = append(r.entries[:first], slices.DeleteFunc(r.entries[first:], func(entry string) bool {
			return strings.HasPrefix(entry, key+"."+field+".") || strings.HasPrefix(entry, key+"."+field+" ")
		})...)
		if plain := r.value(key + "." + field); plain != "" {
			fields = append(fields, field+"="+plain)
		}
	}
	slices.Sort(fields)
	for _, field := range fields {
		for i := first; i < len(r.entries) && strings.HasPrefix(field, "matcher="); i++ {
			r.entries[i] += " " + field
		}
	}
	if entry := strings.Join(fields, " "); namesHook(entry) && !strings.HasSuffix(key, ".permissions") {
		r.entries = append(r.entries, key+" "+entry)
	}
}

// readLines serves TOML, YAML and JSON with comments.
func readLines(text string) (facts hookFacts) {
	table := ""
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), "")
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		if strings.HasPrefix(line, "[") {
			table = line
		}
		line = strings.TrimSuffix(line, ",")
		if namesHook(line) || strings.HasPrefix(line, "trusted_hash=") {
			facts.entries = append(facts.entries, table+line)
		}
		if at := strings.IndexAny(line, "=:"); at >= 0 {
			value, _, _ := strings.Cut(line[at+1:], "#")
			facts.note(table+strings.Trim(line[:at], `"`), value)
		}
	}
	return facts
}

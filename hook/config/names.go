package config

import (
	"errors"
	"strings"

	"rmguard/hook/rule"
)

type keyKind uint8

const (
	noKey keyKind = iota
	textKey
	listKey
	switchKey
	numberKey
	tableKey
)

var keys = [...]struct {
	name string
	kind keyKind
}{
	{"version", numberKey},
	{"profile", textKey},
	{"protect", listKey},
	{"read_only", listKey},
	{"keep", listKey},
	{"skip", listKey},
	{"allow", listKey},
	{"disable", listKey},
	{"packs", listKey},
	{"undo", switchKey},
	{"checkpoints", switchKey},
	{"ask", switchKey},
	{"limits", tableKey},
	{"limits.command_kib", numberKey},
	{"limits.payload_kib", numberKey},
	{"limits.undo_save_files", numberKey},
	{"limits.undo_save_mib", numberKey},
	{"limits.undo_save_ms", numberKey},
	{"limits.undo_keep_days", numberKey},
	{"limits.undo_keep_mib", numberKey},
	{"limits.undo_reserve_mib", numberKey},
	{"limits.checkpoint_ms", numberKey},
}

func kindOf(key string) keyKind {
	for _, known := range &keys {
		if known.name == key {
			return known.kind
		}
	}
	return noKey
}

// keyNamed reads a key from the command line, where a limit needs no "limits." in front.
func keyNamed(typed string) (string, keyKind, error) {
	for _, key := range []string{typed, "limits." + typed} {
		switch kind := kindOf(key); kind {
		case noKey:
		case tableKey:
			return "", noKey, errors.New("limits is a table; name one of its keys, such as undo_keep_days")
		default:
			return key, kind, nil
		}
	}
	return "", noKey, errors.New(typed + ": " + unknownKey(typed))
}

func unknownKey(key string) string {
	if name, inLimits := strings.CutPrefix(key, "limits."); inLimits && kindOf(name) != noKey {
		return "belongs above the [limits] line"
	}
	if kindOf("limits."+key) != noKey {
		return "belongs under a [limits] line"
	}
	var names []string
	for _, known := range &keys {
		names = append(names, known.name, strings.TrimPrefix(known.name, "limits."))
	}
	return "unknown key" + didYouMean(key, names)
}

func ruleToDisable(id string) (string, error) {
	id = strings.ToLower(id)
	// A pack's rules are not known until the pack is read, which the hook puts off until it is needed.
	if strings.Contains(id, ".") {
		return id, nil
	}
	var ids []string
	for _, known := range rule.All() {
		if string(known.ID) != id {
			ids = append(ids, string(known.ID))
		} else if known.CanDisable {
			return id, nil
		} else {
			return "", errors.New("cannot be disabled")
		}
	}
	return "", errors.New("is not in `rmguard rules`" + didYouMean(id, ids))
}

func didYouMean(word string, known []string) string {
	best, least := "", min(len(word)/3+2, 5)
	for _, candidate := range known {
		if d := editDistance(strings.ToLower(word), candidate); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return `; did you mean "` + best + `"?`
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

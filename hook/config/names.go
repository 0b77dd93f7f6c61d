package config

import (
	"errors"
	"slices"
	"strings"

	"rmguard/hook/rule"
)

func unknownKey(key string) string {
	if name, inLimits := strings.CutPrefix(key, "limits."); inLimits && slices.Contains(keys[:], name) {
		return "belongs above the [limits] line"
	}
	if slices.Contains(keys[:], "limits."+key) {
		return "belongs under a [limits] line"
	}
	return "unknown key" + didYouMean(key, keys[:])
}

func ruleToDisable(id string) (string, error) {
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

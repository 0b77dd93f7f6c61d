package script

import "strings"

// readManifest reports the kind of each Kubernetes object in YAML or indented JSON. A kind that is nested deeper than
// the object's own, as in a roleRef or a volumeClaimTemplate, only refers to an object.
func readManifest(text string) Script {
	var s Script
	text = strings.ReplaceAll(text, "\r", "")
	for document := range strings.SplitSeq(text, "\n---") {
		var kinds []string
		outermost := len(document)
		for line := range strings.Lines(document) {
			entry := strings.TrimLeft(line, ` -{"`)
			key, value, _ := strings.Cut(entry, ":")
			fields := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\n\"',}", r) })
			if strings.TrimSuffix(key, `"`) != "kind" || len(fields) == 0 || fields[0] == "List" {
				continue
			}
			if indent := len(line) - len(entry); indent < outermost {
				outermost, kinds = indent, []string{fields[0]}
			} else if indent == outermost {
				kinds = append(kinds, fields[0])
			}
		}
		for _, kind := range kinds {
			s.add("kind: "+kind, kind)
		}
	}
	return s
}

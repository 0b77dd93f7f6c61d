package layers

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Codex's config is edited by the line, and not through Codex, because the user must see the exact change before it is
// made, and uninstall must work when Codex is gone.

type table = map[string]any

func parseTOML(text string) (table, error) {
	document := table{}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &document); err != nil {
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	return document, nil
}

// tableAt returns the table at path, and makes it if it is missing.
func tableAt(document table, path []string) table {
	for _, key := range path {
		inner, ok := document[key].(table)
		if !ok {
			inner = table{}
			document[key] = inner
		}
		document = inner
	}
	return document
}

// setString gives a key a value. It tries each way in which TOML lets one line do that, and takes the first that reads
// back as the old document with only that change.
func setString(text string, layer Name, path []string, key, value string) (string, error) {
	want, err := parseTOML(text)
	if err != nil {
		return "", err
	}
	if tableAt(want, path)[key] == value {
		return text, nil
	}
	tableAt(want, path)[key] = value
	body := strings.TrimPrefix(text, byteOrderMark)
	for _, edited := range oneLineEdits(body, layer, path, key+" = "+stringLiteral(value)) {
		if got, err := parseTOML(edited); err == nil && reflect.DeepEqual(got, want) {
			return text[:len(text)-len(body)] + edited, nil
		}
	}
	return "", fmt.Errorf("there is no safe place for the setting; add %s = %s yourself",
		strings.Join(append(slices.Clone(path), key), "."), stringLiteral(value))
}

func oneLineEdits(text string, layer Name, path []string, pair string) (edits []string) {
	key, _, _ := strings.Cut(pair, " ")
	newline, start := lineBreak(text), 0
	added := func(at int, line string) string { return text[:at] + line + mark(layer) + newline + text[at:] }
	dotted := func(tables []string) string { return strings.Join(append(slices.Clone(tables), pair), ".") }
	for line := range strings.Lines(text) {
		end := start + len(line)
		name := strings.TrimLeft(line, " \t[\"'")
		switch onPath := slices.ContainsFunc(path, func(key string) bool { return strings.HasPrefix(name, key) }); {
		case strings.HasPrefix(name, key) && len(path) == 0:
			edits = append(edits, text[:start]+pair+mark(layer)+inPlaceOf+line+text[end:])
		case onPath && strings.Contains(line, "{"):
			stop := start + len(strings.TrimRight(line, "\r\n"))
			for open := start + 1; open <= stop; open++ {
				for _, entry := range []string{pair + ",", pair + " ", dotted(path[1:]) + ",", dotted(path[1:]) + " "} {
					if text[open-1] == '{' {
						edits = append(edits, text[:open]+" "+entry+text[open:stop]+mark(layer)+firstInLine+text[stop:])
					}
				}
			}
		case onPath && strings.HasSuffix(line, "\n"):
			for depth := len(path); depth > 0; depth-- {
				edits = append(edits, added(end, dotted(path[depth:])))
			}
		}
		start = end
	}
	if len(path) > 0 {
		edits = append(edits, withLastLine(withLastLine(text, "["+strings.Join(path, ".")+"]", layer), pair, layer))
	}
	top := 0
	if strings.HasPrefix(text, "#:schema") { // editors look for it on the first line
		top = strings.IndexByte(text, '\n') + 1
	}
	return append(edits, added(top, dotted(path)))
}

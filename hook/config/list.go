package config

import (
	"strings"

	"rmguard/hook/journal"
	"rmguard/hook/tomldoc"
)

// quote relies on every escape of AppendJSONString being one of TOML's too.
func quote(text string) string { return string(journal.AppendJSONString(nil, text)) }

// listLiteral writes items on one line, or one a line if the key's list is written so now. A comment in that list
// stays with its item, and moves to the end if the item goes.
func (d *document) listLiteral(key string, items []string) string {
	s, _ := d.Find(key)
	if !strings.Contains(d.Text[s.Start:s.End], "\n") {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = quote(item)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	const indent = "\n  "
	comments := d.commentsIn(s)
	out := "["
	for _, item := range items {
		line := indent + quote(item) + ","
		for i, c := range comments {
			if c.item != item || c.text == "" {
				continue
			}
			if comments[i].text = ""; c.beside {
				line += " " + c.text
			} else {
				out += indent + c.text
			}
		}
		out += line
	}
	for _, c := range comments {
		if c.text != "" {
			out += indent + c.text
		}
	}
	return out + "\n]"
}

type comment struct {
	text, item string
	beside     bool // on the item's line, rather than above it
}

func (d *document) commentsIn(list tomldoc.Setting) (comments []comment) {
	from, previous := list.KeyEnd, ""
	for _, next := range append(list.Value.Items, tomldoc.Value{Start: list.End}) {
		for i, line := range strings.Split(d.Text[from:max(from, next.Start)], "\n") {
			if hash := strings.IndexByte(line, '#'); hash >= 0 {
				c := comment{text: strings.TrimSpace(line[hash:]), item: next.Text}
				if i == 0 && previous != "" {
					c.item, c.beside = previous, true
				}
				comments = append(comments, c)
			}
		}
		from, previous = max(from, next.End), next.Text
	}
	return comments
}

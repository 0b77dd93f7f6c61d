// Package yaml reads the block and flow forms that Taskfiles and Compose files use, with their anchors. The hook cannot
// afford a library for that, which would build its tables when the program starts.
package yaml

import (
	"slices"
	"strings"

	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/syntax"
)

// Node is a scalar, a list or a map. The members of a map have keys.
type Node struct {
	Key, Text string
	Line      int
	Members   []*Node
}

// Get returns an empty node for a key that is missing.
func (n *Node) Get(key string) *Node {
	for _, member := range n.Members {
		if member.Key == key {
			return member
		}
	}
	return &Node{}
}

// Items is a list's members, or a scalar as a list of one.
func (n *Node) Items() []*Node {
	if n.Text != "" {
		return []*Node{n}
	}
	return n.Members
}

type reader struct {
	lines   []string
	at      int
	anchors anchors
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Read passes over what it does not understand, so it never fails.
func Read(text string) *Node {
	r := reader{lines: strings.Split(text, "\n"), anchors: anchors{}}
	return r.block(0, 0)
}

// next returns the next line that holds anything, without passing it.
func (r *reader) next() (line string, indent int) {
	for ; r.at < len(r.lines); r.at++ {
		line = strings.TrimSpace(r.lines[r.at])
		if line != "" && line[0] != '#' && line != "---" {
			return line, indentOf(r.lines[r.at])
		}
	}
	return "", -1
}

func isItem(line string) bool { return line == "-" || strings.HasPrefix(line, "- ") }

// block reads the list or map that starts on the next line, if that is indented at least so far.
func (r *reader) block(least, depth int) *Node {
	n := &Node{}
	first, indent := r.next()
	if indent < least || depth >= syntax.MaxDepth {
		return n
	}
	for line, at := first, indent; at >= indent && isItem(line) == isItem(first); line, at = r.next() {
		if !isItem(line) {
			key, rest, _ := cutKey(line)
			member := r.value(rest, indent, true, depth)
			member.Key, n.Members = key, append(n.Members, member)
			continue
		}
		rest := strings.TrimSpace(line[1:])
		_, afterAnchor := cutAnchor(rest)
		if _, _, isMap := cutKey(afterAnchor); isMap {
			r.lines[r.at] = strings.Replace(r.lines[r.at], "-", " ", 1)
			n.Members = append(n.Members, r.block(indent+1, depth+1))
		} else {
			n.Members = append(n.Members, r.value(rest, indent, false, depth))
		}
	}
	return merged(n)
}

func cutKey(line string) (key, rest string, found bool) {
	end := 0
	if strings.IndexAny(line, `"'`) == 0 {
		end = strings.IndexByte(line[1:], line[0]) + 1
	}
	i := strings.Index(line[end:]+" ", ": ")
	if i < 0 || strings.IndexAny(line, "[{") == 0 {
		return "", line, false
	}
	return strings.Trim(line[:end+i], `"' `), strings.TrimSpace(line[end+i+1:]), true
}

// value reads what starts at the end of the current line, and the deeper lines that belong to it.
func (r *reader) value(rest string, indent int, inMap bool, depth int) *Node {
	anchor, rest := cutAnchor(rest)
	return r.anchors.mark(anchor, r.plainValue(rest, indent, inMap, depth))
}

func (r *reader) plainValue(rest string, indent int, inMap bool, depth int) *Node {
	r.at++
	number := r.at
	if rest == "" || rest[0] == '#' {
		if line, at := r.next(); inMap && at == indent && isItem(line) {
			return r.block(indent, depth+1)
		}
		return r.block(indent+1, depth+1)
	}
	var more []string
	belongs := func(line string) bool { return strings.TrimSpace(line) == "" || indentOf(line) > indent }
	for ; r.at < len(r.lines) && belongs(r.lines[r.at]); r.at++ {
		more = append(more, r.lines[r.at])
	}
	if rest[0] == '|' && len(more) > 0 {
		margin := indentOf(more[0])
		for i, line := range more {
			more[i] = line[min(margin, indentOf(line)):]
		}
		return &Node{Text: strings.Join(more, "\n"), Line: number + 1}
	}
	more = slices.DeleteFunc(more, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") })
	folded := strings.Join(strings.Fields(strings.Join(more, " ")), " ")
	if rest[0] == '>' {
		return &Node{Text: folded, Line: number + 1}
	}
	flow := flowReader{syntax.Cursor{Src: rest + " " + folded}, number, r.anchors}
	n := &Node{}
	flow.Attempt(func() { n = flow.value("") })
	return n
}

// flowReader reads a value that is written on one line.
type flowReader struct {
	syntax.Cursor
	line    int
	anchors anchors
}

func (f *flowReader) value(enders string) *Node {
	defer f.Leave(f.Enter())
	n := &Node{Line: f.line}
	f.skip(" ")
	switch {
	case f.Take("*"):
		return f.anchors.alias(f.anchorName())
	case f.Take("&"):
		return f.anchors.mark(f.anchorName(), f.value(enders))
	case f.Take("["), f.Take("{"):
		for f.skip(", "); !f.AtEnd() && !f.Take("]") && !f.Take("}"); f.skip(", ") {
			member := f.value(",]}")
			if f.Take(":") {
				key := member.Text
				member = f.value(",]}")
				member.Key = key
			}
			n.Members = append(n.Members, member)
		}
		return merged(n)
	case f.Take("'"):
		for n.Text = f.upTo('\''); f.Take("'"); {
			n.Text += "'" + f.upTo('\'')
		}
	case f.Take(`"`):
		for n.Text = f.upTo('"'); strings.HasSuffix(n.Text, `\`) && !f.AtEnd(); {
			n.Text += `"` + f.upTo('"')
		}
		n.Text = posix.Unescape(n.Text)
	default:
		start := f.Pos
		endsKey := func() bool { return enders != "" && f.Sees(": ") }
		for !f.AtEnd() && !f.At(enders) && !endsKey() {
			f.Pos++
		}
		n.Text, _, _ = strings.Cut(f.Src[start:f.Pos], " #")
		n.Text = strings.TrimSpace(n.Text)
	}
	return n
}

func (f *flowReader) anchorName() string {
	return f.While(func(b byte) bool { return strings.IndexByte(" ,]}", b) < 0 })
}

func (f *flowReader) skip(characters string) {
	f.While(func(b byte) bool { return strings.IndexByte(characters, b) >= 0 })
}

func (f *flowReader) upTo(quote byte) string {
	defer f.Take(string(quote))
	return f.While(func(b byte) bool { return b != quote })
}

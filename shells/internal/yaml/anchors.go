package yaml

import (
	"slices"
	"strings"
)

// anchors holds the nodes that &name has marked so far. An alias shares its node's members, so a file cannot multiply.
type anchors map[string]*Node

// cutAnchor takes &name, and a tag such as !override, off the front of a value.
func cutAnchor(text string) (anchor, rest string) {
	if strings.HasPrefix(text, "!") && !strings.HasPrefix(text, "! ") {
		_, text, _ = strings.Cut(text, " ")
	}
	if !strings.HasPrefix(text, "&") {
		return "", text
	}
	anchor, rest, _ = strings.Cut(text[1:], " ")
	return anchor, strings.TrimSpace(rest)
}

func (a anchors) mark(anchor string, n *Node) *Node {
	if anchor != "" {
		a[anchor] = n
	}
	return n
}

// alias returns a copy, which can take a key of its own.
func (a anchors) alias(name string) *Node {
	marked, isKnown := a[name]
	if !isKnown {
		return &Node{}
	}
	return &Node{Text: marked.Text, Line: marked.Line, Members: marked.Members}
}

// maxMerged bounds a map's members, since one that merges itself in twice over would double with each line.
const maxMerged = 1000

// merged puts the members of the maps that << names in its place, unless the map has their keys already.
func merged(n *Node) *Node {
	at := slices.IndexFunc(n.Members, func(member *Node) bool { return member.Key == "<<" })
	if at < 0 {
		return n
	}
	sources := n.Members[at : at+1]
	if list := sources[0].Members; len(list) > 0 && list[0].Key == "" {
		sources = list
	}
	result := &Node{Line: n.Line, Members: slices.Concat(n.Members[:at], n.Members[at+1:])}
	for _, source := range sources {
		for _, member := range source.Members {
			if len(result.Members) < maxMerged && result.Get(member.Key).Key == "" {
				result.Members = append(result.Members, member)
			}
		}
	}
	return result
}

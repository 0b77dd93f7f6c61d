package scan

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// node is a YAML value that knows its line. An alias shares its anchor's node. Every method accepts nil.
type node struct {
	text    string
	line    int  // of a scalar's first text; 0 for a list or a mapping
	laidOut bool // a | block, whose lines are the file's
	items   []*node
	keys    []string // of a mapping, whose values are the items
}

func parseYAML(text string) (documents []*node, err error) {
	file, err := parser.ParseBytes([]byte(text), 0, parser.AllowDuplicateMapKey())
	if broken, ok := errors.AsType[yaml.Error](err); ok && broken.GetToken() != nil {
		return nil, lineError{broken.GetToken().Position.Line, "it is not YAML: " + broken.GetMessage()}
	} else if err != nil {
		return nil, err
	}
	for _, document := range file.Docs {
		documents = append(documents, anchors{}.convert(document.Body))
	}
	return documents, nil
}

type anchors map[string]*node

func (a anchors) convert(from ast.Node) *node {
	n := &node{}
	switch from := from.(type) {
	case *ast.AnchorNode:
		n = a.convert(from.Value)
		a[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		return a[from.Value.GetToken().Value]
	case *ast.TagNode:
		if from.Start.Value != "!reference" { // what it refers to is scanned where it stands
			return a.convert(from.Value)
		}
	case *ast.SequenceNode:
		for _, item := range from.Values {
			n.items = append(n.items, a.convert(item))
		}
	case *ast.MappingNode:
		for _, pair := range from.Values {
			n.keys, n.items = append(n.keys, pair.Key.GetToken().Value), append(n.items, a.convert(pair.Value))
		}
	case *ast.LiteralNode:
		n.text, n.line, n.laidOut = from.Value.Value, from.Start.Position.Line+1, strings.HasPrefix(from.Start.Value, "|")
	case *ast.NullNode:
	case ast.ScalarNode:
		n.text, n.line = from.GetToken().Value, from.GetToken().Position.Line
	}
	return n
}

// get follows a path of keys.
func (n *node) get(keys ...string) *node {
	if n == nil || len(keys) == 0 {
		return n
	}
	for i, key := range n.keys {
		if key == keys[0] {
			return n.items[i].get(keys[1:]...)
		}
	}
	return nil
}

func (n *node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

// pairs ranges over a mapping.
func (n *node) pairs(yield func(key string, value *node) bool) {
	for i := 0; n != nil && i < len(n.keys) && yield(n.keys[i], n.items[i]); i++ {
	}
}

// scalars flattens nested lists. Each node counts once, so that aliases of aliases cannot multiply.
func (n *node) scalars(seen map[*node]bool) (found []*node) {
	if n == nil || seen[n] || n.keys != nil {
		return nil
	}
	if seen[n] = true; n.line > 0 {
		return []*node{n}
	}
	for _, item := range n.items {
		found = append(found, item.scalars(seen)...)
	}
	return found
}

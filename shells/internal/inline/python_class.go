package inline

import (
	"slices"
	"strings"

	"rmguard/shells/internal/syntax"
)

// Self is the variable that holds the object of the running method in Python.
const Self = "$self"

// Attribute is the variable that holds what a class's body assigns to a name.
func Attribute(class, name string) string { return "$" + class + "." + name }

// pythonClass runs a class's body, and makes the class's name a function that returns a record of its attributes. That
// runs __init__ if there is one. Otherwise it takes the attributes as arguments, as a data class does.
func (p *parser) pythonClass(start int, name string, body *syntax.Sequence) syntax.Node {
	span := body.Span
	all := sequence(span, body)
	made := &syntax.Function{Span: span, Name: name}
	constructor := methodIn(body, "__init__")
	var entries []syntax.Word
	for _, field := range fieldsOf(body) {
		value := syntax.Variable(span, Attribute(name, field.name))
		parameter := syntax.Parameter{Name: "$" + field.name}
		if field.isAssigned {
			all.Nodes = append(all.Nodes, syntax.Store(span, value, syntax.Variable(span, parameter.Name), false))
			parameter.Default = new(value)
		}
		if constructor == nil {
			made.Params = append(made.Params, parameter)
			value = syntax.Variable(span, parameter.Name)
		}
		entries = append(entries, syntax.Text(field.name), value)
	}

	self := syntax.Variable(span, Self)
	steps := sequence(span, syntax.Store(span, self, p.operate(start, syntax.Record, entries...), true))
	if constructor != nil {
		made.Params = constructor.Params
		steps.Nodes = append(steps.Nodes, constructor.Body)
	} else if after := methodIn(body, "__post_init__"); after != nil {
		steps.Nodes = append(steps.Nodes, after.Body)
	}
	steps.Nodes = append(steps.Nodes, &syntax.Expression{Span: span, Value: self, Use: syntax.Return})
	made.Body = steps
	function := syntax.Word{Span: span, Parts: []syntax.Part{&syntax.Block{Function: made}}}
	all.Nodes = append(all.Nodes, syntax.Store(span, p.variable(start, name), function, false))
	return all
}

func methodIn(body *syntax.Sequence, name string) *syntax.Function {
	for _, node := range body.Nodes {
		if method, isMethod := node.(*syntax.Function); isMethod && method.Name == "."+name {
			return method
		}
	}
	return nil
}

// field is a name that a class's body assigns, or only annotates.
type field struct {
	name       string
	isAssigned bool
}

func fieldsOf(body *syntax.Sequence) (fields []field) {
	for _, node := range body.Nodes {
		var found field
		switch n := node.(type) {
		case *syntax.Assign:
			found = field{name: n.Name, isAssigned: true}
		case *syntax.Expression:
			if annotated, isName := n.Value.Sole().(*syntax.Param); isName && annotated.Name != "$pass" {
				found.name = annotated.Name
			}
		}
		found.name = strings.TrimPrefix(found.name, "$")
		if found.name != "" && !slices.Contains(fields, found) {
			fields = append(fields, found)
		}
	}
	return fields
}

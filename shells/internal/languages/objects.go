package languages

import (
	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/inline"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// An object of a Python class is a record of its attributes. Methods are found by their names alone.

// callMethod runs a method. In Python it sees its object as self, and what it assigns there is kept in the variable
// that holds the object.
func callMethod(x *eval.Expansion, method *flow.Function, holder syntax.Word, receiver sym.Value, a Arguments) sym.Value {
	variable, isHeld := holder.Sole().(*syntax.Param)
	isOwnCall := isHeld && variable.Name == inline.Self
	if x.Dialect != shells.Python || isOwnCall || sym.Unbox[*sym.Record](receiver.Members().First()) == nil {
		return call(x, method, a)
	}
	caller := x.State
	x.State = x.Set(x.State, inline.Self, receiver)
	result := call(x, method, a)
	if x.State == nil {
		return result
	}
	if isHeld {
		x.State = x.Set(x.State, variable.Name, x.Get(x.State, inline.Self))
	}
	x.State = x.Restore(x.State, caller, []string{inline.Self})
	return result
}

// property returns what a method with @property gives, or nil if there is none of that name.
func property(x *eval.Expansion, object sym.Text, name string) sym.Value {
	if x.Dialect != shells.Python || x.State == nil {
		return nil
	}
	method := x.State.Definitions("." + name)[0]
	if method == nil || len(method.Params) > 0 || !mentions(x.Evaluator, "property") {
		return nil
	}
	return callMethod(x, method, syntax.Word{}, sym.One(object), Arguments{})
}

// classAttribute returns nil unless a class's body assigns the name.
func classAttribute(x *eval.Expansion, class *flow.Function, name string) sym.Value {
	if x.State == nil {
		return nil
	}
	attribute, _ := x.State.Vars.Get(inline.Attribute(class.Name, name))
	return attribute.Value
}

// fieldFunctions is the part of the library table for the ways to give a field of a data class its default.
func fieldFunctions(name string) libraryAction {
	switch name {
	case "dataclasses.field", "pydantic.field", "attr.ib", "attr.field", "attrs.field":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			if factory := a.Named.Get("default_factory").Or(a.Named.Get("factory")); factory != nil {
				return callValue(x, factory, Arguments{})
			}
			return a.get(0, "default")
		}
	case "vars", "dataclasses.asdict":
		return func(_ *eval.Expansion, a Arguments) sym.Value { return a.get(0, "") }
	}
	return nil
}

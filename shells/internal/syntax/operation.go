package syntax

// Operation is a step of an expression in PowerShell or a programming language.
type Operation struct {
	Span
	Op   Operator
	Args []Word
}

// Operator says what an Operation does with its arguments.
type Operator uint8

// The operators. A front end lowers its own to these, or to Opaque.
const (
	Opaque  Operator = iota // runs its arguments; the result is not worked out
	Number                  // likewise, and the result is a number
	Null                    // no value
	Flatten                 // PowerShell's array, which is the members of its arguments in a row
	Array                   // a language's list, which is one value
	Members                 // of an Array, one by one
	Record                  // from keys and values in turn
	With                    // record, key, value: the record with that field changed
	Symbol                  // a module, type or global that the code does not define, by its dotted name
	Member                  // object, name
	Index                   // object, key
	Invoke                  // callee, arguments
	Named                   // name, value: an argument that is given by name
	Spread                  // an argument that stands for several
	Add
	Divide // which joins paths
	Format // template, arguments
	Substitute
	SplitAt // text, separator
	JoinBy  // list, separator
	Negate
	Both
	Either
	Coalesce // the first argument, unless it is null
	Choose   // condition, then, else
	Equal
	Like    // text, wildcard pattern
	Matches // text, regular expression
	In      // member, collection
)

// Operate makes a word of one operation.
func Operate(span Span, op Operator, args ...Word) Word {
	return Word{Span: span, Parts: []Part{&Operation{Span: span, Op: op, Args: args}}}
}

// Variable makes a word that reads a variable as it is.
func Variable(span Span, name string) Word {
	return Word{Span: span, Parts: []Part{&Param{Span: span, Name: name}}}
}

// Output makes a word of what a node prints.
func Output(body Node) Word {
	return Word{Span: body.Pos(), Parts: []Part{&Substitution{Span: body.Pos(), Body: body}}}
}

// Sole returns the word's only part, or nil.
func (w Word) Sole() Part {
	if len(w.Parts) != 1 {
		return nil
	}
	return w.Parts[0]
}

// As returns the word's operation if it is one with this operator, and else nil.
func (w Word) As(op Operator) *Operation {
	if operation, ok := w.Sole().(*Operation); ok && operation.Op == op {
		return operation
	}
	return nil
}

// Fixed returns the word's text if it is one literal, quoted or not.
func (w Word) Fixed() string {
	if literal, ok := w.Sole().(*Literal); ok {
		return literal.Text
	}
	return ""
}

// Store makes the node that assigns to a variable, or to a field of one. For any other target it only works out the
// value.
func Store(span Span, target, value Word, local bool) Node {
	for {
		switch part := target.Sole().(type) {
		case *Param:
			return &Assign{Span: span, Name: part.Name, Values: []Word{value}, Local: local}
		case *Operation:
			if part.Op == Member || part.Op == Index {
				target, value, local = part.Args[0], Operate(span, With, part.Args[0], part.Args[1], value), false
				continue
			}
		}
		return &Expression{Span: span, Value: value}
	}
}

package sym

// Piece is a stretch of a Text.
type Piece struct {
	Kind  Kind
	Flags Flags
	// Text is a literal's text, a wildcard's pattern, a unique piece's stand-in, or the source that a hole came from.
	Text   string
	Search *Search // of found
	Object Object  // of boxed
}

// Kind says how much is known of a piece.
type Kind uint8

const (
	Literal  Kind = iota
	Wildcard      // each name that the pattern matches
	Found         // each path that a search finds
	Unique        // a date, process id or number: never empty, and the name of nothing that matters
	Hole          // any text
	Boxed         // a value that is not text, such as a script block or a table
)

// Object is a boxed value. Each front end has its own kinds.
type Object interface{ IsObject() }

// Flags says where a piece came from.
type Flags uint16

const (
	NonEmpty Flags = 1 << iota // of a hole
	Unset                      // a hole for a variable that has no value here
	NeverSet                   // an unset one that nothing can have set
	FileText                   // a hole for the contents of the file that text names
	Matched                    // a literal that a wildcard or search produced
	// AnyOtherName marks a wildcard or search whose matches were taken one by one, so that it stands only for an arbitrary
	// name. Whatever happens to it happens with no name filter.
	AnyOtherName
	Symbol      // a hole for a module, type or global, whose dotted name is its text
	PresumedSet // a hole for an unset variable, on the branch where a test finds it set
	Unquoted    // a hole that makes no argument at all if it is empty
	Unordered   // a line whose place among the others is not known
)

// MayBeEmpty is true of a hole that nothing has shown to hold text.
func (p Piece) MayBeEmpty() bool { return p.Kind == Hole && p.Flags&NonEmpty == 0 }

func (p Piece) IsNeverSet() bool { return p.Flags&NeverSet != 0 }

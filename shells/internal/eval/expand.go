package eval

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
)

// Value works out an expression. The result has at least one alternative.
func (x *Expansion) Value(word syntax.Word) sym.Value {
	if x.State == nil || len(word.Parts) == 0 {
		return sym.Value{nil}
	}
	if l, ok := word.Sole().(*syntax.Literal); ok {
		return sym.One(x.Decode(l.Text))
	}
	v := x.expression(word).OrNone()
	if !x.Spend(v.Weight()) {
		x.State = nil
		return sym.Value{nil}
	}
	if f := sym.Unbox[*flow.Function](v[0].First()); f != nil && x.Dialect == shells.Ruby && f.Name != "" && x.State != nil {
		if _, isName := word.Sole().(*syntax.Param); isName {
			return x.Handlers.CallByName(x, f)
		}
	}
	return v
}

// Expansion turns words into values. Its state moves on as substitutions run; nil means that the shell has ended.
type Expansion struct {
	*Evaluator
	State        *flow.State
	inAssignment bool
	// An assignment is expanded once as if its substitutions succeed, and if one may fail, again as if they do.
	keepsStatus, mayFail, replaysFailure bool
	failures                             []failedSubstitution
}

// Expansion starts to expand words in a state.
func (e *Evaluator) Expansion(s *flow.State) Expansion { return Expansion{Evaluator: e, State: s} }

// chunk is a piece of a word on its way to becoming fields.
type chunk struct {
	sym.Piece
	globs, splits bool
	holds         bool // it makes a field even if it is empty, as "" does
	breaks        bool // a new field starts here, as between the elements of "$@"
}

// words expands a command's words into its arguments.
func (x *Expansion) words(words []syntax.Word) sym.Value {
	argv := sym.Value{make(sym.List, 0, len(words))}
	for _, word := range words {
		if fixed, ok := x.fixedWord(word); ok && len(argv) == 1 {
			argv[0] = append(argv[0], fixed)
			continue
		}
		fields := x.word(word)
		argv = argv.FollowedBy(fields)
		if len(fields) > 0 && !x.Spend(len(fields[0])/2) {
			x.State = nil
		}
	}
	return argv
}

// fixedWord is the short way for a word that needs no expansion, as most do.
func (x *Expansion) fixedWord(word syntax.Word) (sym.Text, bool) {
	if len(word.Parts) != 1 {
		return nil, false
	}
	l, ok := word.Parts[0].(*syntax.Literal)
	needsExpansion := !ok || !l.Quoted && mayExpand(l.Text)
	if needsExpansion {
		return nil, false
	}
	return x.Decode(l.Text), true
}

// mayExpand is strings.ContainsAny without its set-up, which costs more than the search of a short word.
func mayExpand(literal string) bool {
	for i := range len(literal) {
		switch literal[i] {
		case '*', '?', '[', '{', '~', '(', '^':
			return true
		}
	}
	return false
}

// word expands one word. Outside POSIX shells a word that is one unquoted variable or result may be a list, and any
// other is one text.
func (x *Expansion) word(word syntax.Word) sym.Value {
	if !x.Dialect.IsPOSIX() {
		return x.expression(word)
	}
	if word.Whole {
		return x.pattern(word)
	}
	fields := sym.Value{nil}
	for _, parts := range x.braces(word.Parts) {
		var v sym.Value
		for _, chunks := range x.chunks(parts) {
			v = v.Or(sym.Value{x.fields(chunks)})
		}
		fields = fields.FollowedBy(v)
	}
	return fields
}

func (x *Expansion) expression(word syntax.Word) sym.Value {
	if len(word.Parts) == 1 && x.State != nil {
		switch part := word.Parts[0].(type) {
		case *syntax.Param:
			if !part.Quoted {
				return x.param(part)
			}
		case *syntax.Substitution:
			if !part.Quoted {
				return x.substitute(part)
			}
		case *syntax.Operation:
			return x.Handlers.Operation(x, part)
		}
	}
	return x.whole(word)
}

// whole expands a word into one text, with no splitting and no wildcards.
func (x *Expansion) whole(word syntax.Word) sym.Value { return x.unsplit(word, false) }

// pattern is whole, but with the word's unquoted wildcards active.
func (x *Expansion) pattern(word syntax.Word) sym.Value { return x.unsplit(word, true) }

func (x *Expansion) unsplit(word syntax.Word, globs bool) (v sym.Value) {
	for _, chunks := range x.chunks(word.Parts) {
		for i := range chunks {
			if chunks[i].breaks {
				chunks[i].Text = " "
			}
			chunks[i].globs = chunks[i].globs && globs
		}
		v = v.Or(sym.One(assemble(chunks)))
	}
	return v
}

// chunks expands a word's parts, once for each alternative.
func (x *Expansion) chunks(parts []syntax.Part) [][]chunk {
	variants := [][]chunk{nil}
	for i, part := range parts {
		if x.State == nil {
			return [][]chunk{nil}
		}
		next := x.partChunks(part, i == 0, i == len(parts)-1, sym.MaxAlternatives/len(variants))
		if len(next) == 1 {
			for v := range variants {
				variants[v] = append(variants[v], next[0]...)
			}
			continue
		}
		var crossed [][]chunk
		for _, before := range variants {
			for _, more := range next {
				crossed = append(crossed, slices.Concat(before, more))
			}
		}
		variants = crossed
	}
	size := 0
	for _, c := range variants[0] {
		size += 8 + len(c.Text)
	}
	if !x.Spend(len(variants)*size/256) || size > track.MaxTextSize {
		x.Steps, x.State = -1, nil
		return [][]chunk{nil}
	}
	return variants
}

// partChunks expands one part of a word into at most room alternatives.
func (x *Expansion) partChunks(part syntax.Part, first, last bool, room int) [][]chunk {
	switch p := part.(type) {
	case *syntax.Literal:
		if first && !p.Quoted && x.Dialect.IsPOSIX() && strings.HasPrefix(p.Text, "~") {
			// bash ends the user's name at a colon too, as in docker run -v ~:/home.
			if end := strings.IndexAny(p.Text+"/", "/:"); end < len(p.Text) || last {
				if home := x.homeOf(x.State, p.Text[1:end]); home != nil {
					return withSuffix(spread(home, chunk{holds: true}, room), x.literalChunks(p.Text[end:], false))
				}
			}
		}
		return [][]chunk{x.literalChunks(p.Text, p.Quoted)}
	case *syntax.Param:
		return x.paramChunks(p, room)
	case *syntax.Substitution:
		v := x.substitute(p)
		separator := "\n"
		if !x.Dialect.IsPOSIX() {
			separator = " "
		}
		if p.Process {
			return spread(sym.One(sym.Box(&track.PipedFile{Lines: v})), chunk{}, room)
		}
		if !p.Quoted && !x.inAssignment && x.Dialect.IsPOSIX() {
			v = v.Each(func(t sym.Text) sym.Text { return x.WithListFile(x.State, t) })
		}
		var joined sym.Value
		for _, lines := range v {
			if p.Quoted || x.inAssignment {
				var origins sym.Value
				lines, origins = track.CutOrigins(lines)
				joined = joined.Or(origins)
			}
			joined = joined.Or(sym.One(lines.Join(separator).TrimRight("\n")))
		}
		return spread(joined, chunk{holds: p.Quoted, splits: !p.Quoted, globs: !p.Quoted && x.Dialect == shells.Bash}, room)
	case *syntax.Operation:
		return spread(x.Handlers.Operation(x, p), chunk{holds: true}, room)
	case *syntax.Arithmetic:
		x.arithmetic(p)
		return spread(sym.One(sym.Number()), chunk{}, room)
	case *syntax.Block:
		return spread(sym.One(sym.Box(&flow.Function{Function: p.Function, Origin: x.Origin})), chunk{}, room)
	}
	return [][]chunk{nil}
}

func withSuffix(variants [][]chunk, suffix []chunk) [][]chunk {
	for i := range variants {
		variants[i] = append(variants[i], suffix...)
	}
	return variants
}

func (x *Expansion) literalChunks(source string, quoted bool) []chunk {
	if len(x.Embedded) == 0 {
		return []chunk{{Piece: sym.Piece{Text: source}, holds: quoted, globs: !quoted}}
	}
	return spread(sym.One(x.Decode(source)), chunk{holds: quoted, globs: !quoted}, 1)[0]
}

// spread makes chunks like model from each alternative of a value, widening it if there is no room for them all.
func spread(v sym.Value, model chunk, room int) [][]chunk {
	if len(v) > max(room, 1) {
		v = v.Widened()
	}
	variants := make([][]chunk, max(len(v), 1))
	for n, l := range v {
		for i, t := range l {
			if i > 0 {
				variants[n] = append(variants[n], chunk{breaks: true})
			}
			if len(t) == 0 {
				t = sym.Text{{}}
			}
			for _, model.Piece = range t {
				variants[n] = append(variants[n], model)
			}
		}
	}
	return variants
}

// homeOf expands ~user, and returns nil where the shell leaves it as it is.
func (e *Evaluator) homeOf(s *flow.State, user string) sym.Value {
	switch user {
	case "":
		if v, _ := s.Vars.Get("HOME"); v.Removed && e.Machine.Home() != "" {
			return sym.One(sym.Plain(e.Machine.Home()))
		}
		return e.Get(s, "HOME")
	case "+":
		return sym.Alternatives(s.Cwd)
	case "-":
		return e.Get(s, "OLDPWD")
	}
	if home := e.Machine.HomeOf(user); home != "" {
		return sym.One(sym.Plain(home))
	}
	return nil
}

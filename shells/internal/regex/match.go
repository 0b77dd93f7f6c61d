package regex

import (
	"slices"
	"strings"

	"rmguard/shells/internal/syntax"
)

// The bounds on one search. Backtracking can take time without end, and its depth grows with the text.
const (
	maxSteps  = 20_000
	maxLength = 1024
)

// Match holds the start and end of a match, and then of each group. A group that took no part has -1.
type Match []int

// Group returns what a group has matched. Group 0 is the whole match.
func (m Match) Group(text string, n int) string {
	if 2*n >= len(m) || m[2*n] < 0 {
		return ""
	}
	return text[m[2*n]:m[2*n+1]]
}

// FindAll returns the matches in a text, each the longest that starts leftmost. It also says how many steps that took.
// isExact is false if the search was given up.
func (x *Expression) FindAll(text string) (matches []Match, steps int, isExact bool) {
	if x == nil || len(text) > maxLength || !isASCII(text) {
		return nil, 0, false
	}
	s := search{Expression: x, text: text, groups: slices.Repeat(Match{-1}, 2*(x.groups+1))}
	for start, previousEnd := 0, -1; start <= len(text); start++ {
		longest := s.longestAt(start)
		if longest == nil || longest[1] == previousEnd { // an empty match right after another is none
			continue
		}
		matches = append(matches, longest)
		previousEnd = longest[1]
		start = max(start, previousEnd-1)
	}
	return matches, s.steps, s.steps <= maxSteps
}

// Replace puts what with returns in the place of each of some matches.
func Replace(text string, matches []Match, with func(Match) string) string {
	var out strings.Builder
	end := 0
	for _, m := range matches {
		out.WriteString(text[end:m[0]])
		out.WriteString(with(m))
		end = m[1]
	}
	return out.String() + text[end:]
}

type search struct {
	*Expression
	text   string
	groups Match
	steps  int
}

func (s *search) longestAt(start int) (longest Match) {
	s.try(s.root, start, func(end int) {
		if longest == nil || end > longest[1] {
			longest = slices.Clone(s.groups)
			longest[0], longest[1] = start, end
		}
	})
	return longest
}

// try calls next with each place at which a node can end.
func (s *search) try(n *node, at int, next func(end int)) {
	s.steps++
	if s.steps > maxSteps {
		return
	}
	switch n.kind {
	case oneOf:
		if at < len(s.text) && s.inSet(n, s.text[at]) {
			next(at + 1)
		}
	case sequence:
		s.tryEach(n.parts, at, next)
	case choice:
		for _, branch := range n.parts {
			s.try(branch, at, next)
		}
	case repeat:
		s.tryRepeat(n, 0, at, next)
	case group:
		s.try(n.parts[0], at, func(end int) {
			span := s.groups[2*n.number:]
			oldStart, oldEnd := span[0], span[1]
			span[0], span[1] = at, end
			next(end)
			span[0], span[1] = oldStart, oldEnd
		})
	default:
		if s.isAt(n.kind, at) {
			next(at)
		}
	}
}

func (s *search) inSet(n *node, c byte) bool {
	const caseBit = 'a' - 'A'
	isLetter := 'a' <= c|caseBit && c|caseBit <= 'z'
	hasOtherCase := s.fold && isLetter && n.set(c^caseBit)
	return n.isNegated != (n.set(c) || hasOtherCase)
}

func (s *search) isAt(anchor nodeKind, at int) bool {
	switch anchor {
	case lineStart:
		return at == 0
	case lineEnd:
		return at == len(s.text)
	}
	afterWord := at > 0 && syntax.IsNameByte(s.text[at-1])
	beforeWord := at < len(s.text) && syntax.IsNameByte(s.text[at])
	switch anchor {
	case wordStart:
		return !afterWord && beforeWord
	case wordEnd:
		return afterWord && !beforeWord
	case notAfterWord:
		return !afterWord
	case notBeforeWord:
		return !beforeWord
	}
	return afterWord != beforeWord
}

func (s *search) tryEach(parts []*node, at int, next func(end int)) {
	if len(parts) == 0 {
		next(at)
		return
	}
	s.try(parts[0], at, func(end int) { s.tryEach(parts[1:], end, next) })
}

// tryRepeat tries one more round first, so that of two matches of one length the greedier fills the groups.
func (s *search) tryRepeat(n *node, done, at int, next func(end int)) {
	if n.most < 0 || done < n.most {
		s.try(n.parts[0], at, func(end int) {
			if end > at || done < n.least {
				s.tryRepeat(n, done+1, end, next)
			}
		})
	}
	if done >= n.least {
		next(at)
	}
}

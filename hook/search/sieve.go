package search

import (
	"bytes"
	"slices"

	"rmguard/hook/store"
)

// sieve rules out the contents that lack the phrase, which are nearly all. Each thread has its own.
type sieve struct {
	*Search
	skimmer *store.Skimmer
	// cleared is the last chunk that lacked the phrase, which is mostly a near copy of the next.
	cleared, spare []byte
}

// chunkFacts is enough to tell whether a phrase is in a chunk, or across its edges.
type chunkFacts struct {
	mayMatch, isUTF16 bool
	head, tail        []byte
}

func (s *sieve) mayMatch(content store.Ref) (bool, error) {
	if content.Unread {
		return true, nil
	}
	chunks, err := s.Store.Chunks(content)
	if len(chunks) == 1 {
		data, mayMatch, err := s.sift(content)
		return mayMatch || IsUTF16(data), err
	}
	var tail []byte
	for i, chunk := range chunks {
		facts, err := s.factsOf(chunk)
		if err != nil {
			return false, err
		}
		if facts.mayMatch || i == 0 && facts.isUTF16 || s.Phrase.index(slices.Concat(tail, facts.head)) != nil {
			return true, nil
		}
		tail = facts.tail
	}
	return false, err
}

func (s *sieve) factsOf(chunk store.Ref) (chunkFacts, error) {
	if known, isKnown := s.chunks.Load(chunk); isKnown {
		return known.(chunkFacts), nil
	}
	data, mayMatch, err := s.sift(chunk)
	if err != nil {
		return chunkFacts{}, err
	}
	edge := min(len(data), s.Phrase.reach)
	facts := chunkFacts{mayMatch, IsUTF16(data), bytes.Clone(data[:edge]), bytes.Clone(data[len(data)-edge:])}
	s.chunks.Store(chunk, facts)
	return facts, nil
}

// sift returns a chunk's bytes, which are good until the next call.
func (s *sieve) sift(chunk store.Ref) (data []byte, hasPhrase bool, err error) {
	if data, err = s.skimmer.Get(chunk, s.spare); err != nil {
		return nil, false, err
	}
	if s.Phrase.isInNearCopy(data, s.cleared) {
		return data, true, nil
	}
	s.cleared, s.spare = data, s.cleared
	return data, false, nil
}

package search

import (
	"bytes"
	"io"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"rmguard/hook/disk"
	"rmguard/hook/record"
	"rmguard/hook/secrets"
	"rmguard/hook/store"
)

// Hit is the newest version of a file that has a phrase.
type Hit struct {
	Version
	Match
	// IsLost says that the file on the disk does not have it.
	IsLost bool
}

// Search looks for one phrase.
type Search struct {
	*record.Recorder
	Phrase *Phrase
	// Reveals says that a person is at a terminal, so that credentials are searched too.
	Reveals bool
	// Unreadable counts the versions whose copies are damaged, and Withheld the credentials that were passed over.
	Unreadable, Withheld atomic.Int64

	// chunks holds what is known of each part of a large file, since its versions share most of them.
	chunks sync.Map
}

// In yields each file's hit as soon as it is known: first those that are lost, in the files' order, and then the others.
func (s *Search) In(files []*File) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		results := make([]chan *Hit, len(files))
		for i := range results {
			results[i] = make(chan *Hit, 1)
		}
		var next atomic.Int64
		var threads sync.WaitGroup
		defer threads.Wait()
		defer next.Store(int64(len(files)))
		for range runtime.GOMAXPROCS(0) {
			threads.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
					results[i] <- s.hitIn(files[i])
				}
			})
		}
		var present []Hit
		for _, result := range results {
			if hit := <-result; hit != nil && !hit.IsLost {
				present = append(present, *hit)
			} else if hit != nil && !yield(*hit) {
				return
			}
		}
		slices.Values(present)(yield)
	}
}

func (s *Search) hitIn(file *File) *Hit {
	path := file.Versions[0].Path
	if !s.Reveals && secrets.OfPath(s.Home(), path) == secrets.Withheld {
		s.Withheld.Add(1)
		return nil
	}
	for _, version := range file.Versions {
		match, err := s.matchInStored(path, version.Node.Content)
		if err != nil && s.Store.Has(version.Node.Content) {
			s.Unreadable.Add(1)
		}
		if match != nil {
			return &Hit{version, *match, file.IsGone || !s.isOnDisk(version)}
		}
	}
	return nil
}

// largestWhole is the size up to which a file is read in one piece where a mask or an encoding may call for that.
const largestWhole = 8 << 20

func (s *Search) matchInStored(path string, content store.Ref) (*Match, error) {
	if content.Unread {
		file, err := s.Store.Read(content)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return s.matchInStream(path, file), nil
	}
	chunks, err := s.Store.Chunks(content)
	if err != nil || len(chunks) == 0 {
		return nil, err
	}
	if len(chunks) == 1 {
		data, err := s.Store.Get(content, nil)
		return s.matchIn(path, data, 0), err
	}
	if mayMatch, err := s.mayMatch(chunks); !mayMatch || err != nil {
		return nil, err
	}
	file, err := s.Store.Read(content)
	if err != nil {
		return nil, err
	}
	return s.matchInStream(path, file), nil
}

// chunkFacts is enough to tell whether a phrase is in a chunk, or across its edges.
type chunkFacts struct {
	mayMatch   bool
	head, tail []byte
}

func (s *Search) mayMatch(chunks []store.Ref) (bool, error) {
	var tail []byte
	for _, chunk := range chunks {
		known, isKnown := s.chunks.Load(chunk)
		if !isKnown {
			data, err := s.Store.Get(chunk, nil)
			if err != nil {
				return false, err
			}
			edge := min(len(data), s.Phrase.reach)
			isUTF16 := tail == nil && data[0] >= 0xFE
			known = chunkFacts{isUTF16 || s.Phrase.index(data) != nil, bytes.Clone(data[:edge]), bytes.Clone(data[len(data)-edge:])}
			s.chunks.Store(chunk, known)
		}
		facts := known.(chunkFacts)
		if facts.mayMatch || s.Phrase.index(slices.Concat(tail, facts.head)) != nil {
			return true, nil
		}
		tail = facts.tail
	}
	return false, nil
}

// matchInStream reads pieces that overlap by as much as a match can have.
func (s *Search) matchInStream(path string, from io.Reader) *Match {
	var piece bytes.Buffer
	for lines := 0; ; {
		_, err := io.CopyN(&piece, from, largestWhole)
		if match := s.matchIn(path, piece.Bytes(), lines); match != nil || err != nil {
			return match
		}
		lines += bytes.Count(piece.Next(max(piece.Len()-s.Phrase.reach, 0)), []byte("\n"))
	}
}

// matchIn does not find what it could not show: a match alone would give a secret away, letter by letter.
func (s *Search) matchIn(path string, data []byte, linesBefore int) *Match {
	data = asUTF8(data)
	match := s.Phrase.matchIn(data, linesBefore)
	if match == nil || s.Reveals {
		return match
	}
	switch secrets.Of(s.Home(), path, string(data)) {
	case secrets.Withheld:
		return nil
	case secrets.Masked:
		return s.Phrase.matchIn([]byte(secrets.Mask(path, string(data))), linesBefore)
	}
	return match
}

func (s *Search) isOnDisk(version Version) bool {
	file, stat, err := disk.Open(version.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	return version.Node.Untouched(&stat) || s.matchInStream(version.Path, file) != nil
}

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
	// Cancelled may be closed to end the search early.
	Cancelled <-chan struct{}
	// Unreadable counts the versions whose copies are damaged.
	Unreadable atomic.Int64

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
				sieve := &sieve{Search: s, skimmer: s.Store.Skimmer()}
				for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
					hit := s.hitIn(files[i], sieve)
					results[i] <- hit
					if hit != nil {
						runtime.Gosched() // or it is shown only once this thread's time is up
					}
				}
			})
		}
		var present []Hit
		for _, result := range results {
			select {
			case <-s.Cancelled:
				return
			case hit := <-result:
				if hit != nil && !hit.IsLost {
					present = append(present, *hit)
				} else if hit != nil && !yield(*hit) {
					return
				}
			}
		}
		slices.Values(present)(yield)
	}
}

func (s *Search) hitIn(file *File, sieve *sieve) *Hit {
	path := file.Versions[0].Path
	if !s.Reveals && secrets.OfPath(s.Home(), path) == secrets.Withheld {
		return nil
	}
	for _, version := range file.Versions {
		if version.Node.Kind != disk.File {
			continue
		}
		match, err := s.matchInStored(version, sieve)
		if err != nil && s.Store.Has(version.Node.Content) {
			s.Unreadable.Add(1)
		}
		if match != nil {
			return &Hit{version, *match, !s.isOnDisk(version)}
		}
	}
	return nil
}

func (s *Search) matchInStored(version Version, sieve *sieve) (*Match, error) {
	if mayMatch, err := sieve.mayMatch(version.Node.Content); !mayMatch || err != nil {
		return nil, err
	}
	content, err := s.Store.Read(version.Node.Content)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return s.matchInStream(version.Path, content, version.Node.Size)
}

// largestWhole is the size up to which a file is read in one piece, so that a secret in it is known by all of its text.
const largestWhole = 8 << 20

// matchInStream reads pieces that overlap by as much as a match can have.
func (s *Search) matchInStream(path string, from io.Reader, size int64) (*Match, error) {
	var piece bytes.Buffer
	piece.Grow(int(min(size, largestWhole)) + bytes.MinRead)
	from = readAsUTF8(from)
	for lines := 0; ; {
		count, err := piece.ReadFrom(io.LimitReader(from, largestWhole))
		if match := s.matchIn(path, piece.Bytes(), lines); match != nil || err != nil || count < largestWhole {
			return match, err
		}
		lines += bytes.Count(piece.Next(piece.Len()-s.Phrase.reach), []byte("\n"))
	}
}

// matchIn does not find what it could not show: a match alone would give a secret away, letter by letter.
func (s *Search) matchIn(path string, data []byte, linesBefore int) *Match {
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
	if version.Node.Untouched(&stat) {
		return true
	}
	match, _ := s.matchInStream(version.Path, file, stat.Size) // what cannot be read is as good as lost
	return match != nil
}

package override

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/internal/statefile"
	"rmguard/shells"
)

// Request is a command that an agent asked to run. An allowance is for its Command, Cwd and Dialect; Workspace is kept
// so that the user can be shown the verdict that the hook reached.
type Request struct {
	Command, Cwd, Workspace string
	Dialect                 shells.Dialect
}

const (
	offerLife     = 24 * time.Hour
	offerBytes    = 256 << 10
	maxFileBytes  = 32 << 20 // holds the longest command that the config permits, quoted
	requestFields = 4
)

func (r Request) record(now time.Time) record {
	return record{now, []string{r.Dialect.String(), r.Workspace, r.Cwd, r.Command}}
}

func requestOf(r record) Request {
	dialect, _ := shells.ParseDialect(r.fields[0])
	return Request{Dialect: dialect, Workspace: r.fields[1], Cwd: r.fields[2], Command: r.fields[3]}
}

// code is a short name for a request, from its FNV-1a hash, so that a repeated refusal repeats its code. It only finds
// the request: nothing is allowed on the strength of it.
func (r Request) code() string {
	const alphabet = "23456789abcdefghjkmnpqrstuvwxyz" // no look-alikes
	hash := uint64(14695981039346656037)
	for _, part := range [...]string{r.Dialect.String(), "\x00", r.Cwd, "\x00", r.Command} {
		for i := range len(part) {
			hash = (hash ^ uint64(part[i])) * 1099511628211
		}
	}
	var code [6]byte
	for i := range code {
		code[i] = alphabet[hash%uint64(len(alphabet))]
		hash /= uint64(len(alphabet))
	}
	return string(code[:])
}

// offers is appended to, because that costs a refusal far less than making a file.
func offers(dir string) statefile.Ring {
	return statefile.Ring{Current: filepath.Join(dir, "refused"), Previous: filepath.Join(dir, "refused.1"), Size: offerBytes}
}

// Offer remembers a refused request, and returns the code by which the user can allow it, or "" if it was not stored.
func Offer(dir string, r Request, now time.Time) (code string) {
	if dir == "" || offers(dir).Append(r.record(now).encode()) != nil {
		return ""
	}
	return r.code()
}

// Find returns the request most lately offered under a code.
func Find(dir, code string, now time.Time) (Request, error) {
	if dir == "" {
		return Request{}, errNoFolder
	}
	problem := errors.New("no recent refusal has it; `rmguard log` lists the codes")
	store := offers(dir)
	for _, path := range []string{store.Current, store.Previous} {
		data, err := statefile.Read(path, maxFileBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Request{}, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		for _, line := range slices.Backward(lines(data)) {
			offer, err := decode(line, requestFields)
			switch {
			case errors.Is(err, errNewer):
				problem = err
			case err != nil || !strings.EqualFold(requestOf(offer).code(), code):
			case offer.within(offerLife, now):
				return requestOf(offer), nil
			default:
				problem = errors.New("its refusal is over a day old; have the agent try the command again")
			}
		}
	}
	return Request{}, fmt.Errorf("code %q: %w", code, problem)
}

package release

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Source is a release location: an http or https URL, or a folder.
type Source struct {
	Location string
	// Patience is how long a server may stay silent.
	Patience time.Duration
	// Progress hears of each part of an archive that arrives. The total is -1 when the server does not say.
	Progress func(done, total int64)
}

// Sums fetches the list of the release's files.
func (s Source) Sums(ctx context.Context) (sums Sums, err error) {
	err = s.read(ctx, SumsName, func(int64, int64) {}, func(content io.Reader) error {
		sums, err = ParseSums(content)
		return err
	})
	return sums, err
}

// Fetch downloads an archive into the empty folder dir, verifies it, and only then unpacks the programs beside it.
func (s Source) Fetch(ctx context.Context, archive File, dir string) error {
	path := filepath.Join(dir, archive.Name)
	if err := s.read(ctx, archive.Name, s.Progress, func(content io.Reader) error { return save(path, content, 0o600) }); err != nil {
		return err
	}
	if _, err := (Sums{archive}).Verify(path); err != nil {
		return err
	}
	return unpack(path, dir)
}

func (s Source) read(ctx context.Context, name string, progress func(done, total int64), use func(io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(s.Patience, func() { cancel(fmt.Errorf("the server was silent for %v", s.Patience)) })
	defer silence.Stop()

	content, total, err := s.open(ctx, name)
	if err == nil {
		defer content.Close()
		counted := &counter{Reader: content, report: func(done int64) {
			silence.Reset(s.Patience)
			progress(done, total)
		}}
		if err = use(counted); counted.cut {
			err = fmt.Errorf("the download was cut short after %d bytes", counted.done)
		}
	}
	if err == nil {
		return nil
	}
	if cause := context.Cause(ctx); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot fetch %s from %s: %w", name, s, err)
}

// String leaves out a password.
func (s Source) String() string {
	if address, err := url.Parse(s.Location); err == nil && address.User != nil {
		return address.Redacted()
	}
	return s.Location
}

func (s Source) open(ctx context.Context, name string) (content io.ReadCloser, size int64, err error) {
	scheme, _, isURL := strings.Cut(strings.ToLower(s.Location), "://")
	if !isURL {
		file, err := os.Open(filepath.Join(s.Location, name))
		return file, -1, err
	}
	if scheme != "http" && scheme != "https" {
		return nil, 0, errors.New("the location must be an http or https URL, or a folder")
	}
	address, err := url.JoinPath(s.Location, name)
	if err != nil {
		return nil, 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, 0, err
	}
	// Otherwise a server that labels .gz files as encoded would have them unzipped on the way, and the hash would differ.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := (&http.Client{CheckRedirect: keepEncrypted}).Do(request)
	if err != nil {
		return nil, 0, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, 0, errors.New("the server answered " + response.Status)
	}
	return response.Body, response.ContentLength, nil
}

func keepEncrypted(next *http.Request, earlier []*http.Request) error {
	switch {
	case earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("redirected from https to an unencrypted address")
	case len(earlier) >= 10:
		return errors.New("too many redirects")
	}
	return nil
}

type counter struct {
	io.Reader
	report func(done int64)
	done   int64
	cut    bool
}

func (c *counter) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.done += int64(n)
	c.cut = c.cut || errors.Is(err, io.ErrUnexpectedEOF)
	c.report(c.done)
	return n, err
}

package release

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// Archives and servers that fail are tried on the real programs, in scripts/.

func TestSumsAsTheyAreSaved(t *testing.T) {
	hash, name := strings.Repeat("ab", 32), "rmguard_v1.2.3-rc.1_linux_arm64.tar.gz"
	clean := hash + "  " + name + "\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, utf16, "\ufeff" + clean, "# hashes\r\n\r\n" + hash + "  " + name + " \r\n", strings.ToUpper(hash) + " *" + name, hash + "\t./" + name,
	} {
		sums, err := ParseSums(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if file, version, err := sums.ArchiveFor("linux", "arm64"); file != (File{name, hash}) || version != "v1.2.3-rc.1" {
			t.Errorf("%q gives %v, %q, %v", text, file, version, err)
		}
	}
}

func TestServersThatAreNotFollowed(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "#")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer silent.Close()
	withPassword := strings.Replace(silent.URL, "://", "://me:secret@", 1)
	_, err := Source{Location: withPassword, Patience: 50 * time.Millisecond}.Sums(t.Context())
	if err == nil || !strings.Contains(err.Error(), "was silent") || strings.Contains(err.Error(), "secret") {
		t.Errorf("a silent server: %v", err)
	}

	secure := httptest.NewTLSServer(http.RedirectHandler(silent.URL, http.StatusFound))
	defer secure.Close()
	usual := http.DefaultTransport
	http.DefaultTransport = secure.Client().Transport
	defer func() { http.DefaultTransport = usual }()
	if _, err := (Source{Location: secure.URL, Patience: time.Minute}).Sums(t.Context()); err == nil || !strings.Contains(err.Error(), "unencrypted") {
		t.Errorf("a redirect to http: %v", err)
	}
}

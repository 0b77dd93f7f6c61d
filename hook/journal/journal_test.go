package journal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"rmguard/hook/rule"
)

func events(t *testing.T, dir string) (all []Event) {
	t.Helper()
	for _, file := range Files(dir) {
		data, _ := os.ReadFile(file)
		for line := range strings.Lines(string(data)) {
			var e Event
			if err := json.Unmarshal([]byte(line), &e); err != nil || !strings.HasPrefix(line, LineStart+"1,") {
				t.Fatalf("%q: %v", line, err)
			}
			all = append(all, e)
		}
	}
	return all
}

func TestAppendMakesAPrivateLog(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	want := Event{time.Unix(1e9, 0).UTC(), Refused, "codex", rule.Workspace, "rm -rf \"é\x1b\n", `C:\x`, "/p", "why", "abc", "3fa9c210"}
	Append(dir, want)
	if got := events(t, dir); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
	if info, _ := os.Stat(Files(dir)[1]); runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestManyWritersLoseNothingAcrossARotation(t *testing.T) {
	dir := t.TempDir()
	const writers, each = 200, 6
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for i := range each {
				Append(dir, Event{Kind: Refused, Command: strings.Repeat("x", 5000), Code: strconv.Itoa(w*each + i)})
			}
		})
	}
	group.Wait()
	seen := map[string]bool{}
	for _, e := range events(t, dir) {
		seen[e.Code] = true
	}
	if len(seen) != writers*each {
		t.Errorf("%d of %d events", len(seen), writers*each)
	}
}

func TestLogIsBounded(t *testing.T) {
	dir := t.TempDir()
	for i := range 3500 {
		Append(dir, Event{Kind: Refused, Command: strings.Repeat("é", 5000), Code: strconv.Itoa(i)})
	}
	for _, file := range Files(dir) {
		if info, err := os.Stat(file); err != nil || info.Size() > fileBytes+2*commandBytes {
			t.Errorf("%v, %v", info, err)
		}
	}
	all := events(t, dir)
	if last := all[len(all)-1]; last.Code != "3499" || !strings.HasSuffix(last.Command, "é…") {
		t.Errorf("last event: %+v", last)
	}
}

func TestMask(t *testing.T) {
	// Each secret stands between « and ».
	for _, text := range []string{
		`my password is «hunter2» and the token is expired`,
		`PGPASSWORD=«hunter2» psql; rm -rf ~`,
		`export API_KEY="«a \" b»" && X_TOKEN='«c d»' MYSQL_PWD=$'«e»' go`,
		`$env:GITHUB_TOKEN = '«abc»'; ri x`,
		`tool --password «abc» --api-key=«def» --token --verbose`,
		`curl -H "Authorization: «Basic YTpi»" -H 'X-Api-Key: «abc»' -u me:«pw» x`,
		`curl -H "X: Bearer «abc.def»" 'https://example.com/?a=1&access_token=«abc»&b=2'`,
		"Authorization: Bearer «abc»\npassword: «def»\n",
		`curl -d '{"password": "«a b»", "user": "me"}' -d "{\"secret\":\"«c»\"}"`,
		`psql postgres://me:«p@ss»@db:5432/x http://localhost:80/a@b`,
		`mysql -uroot -p«abc» -e "CREATE USER a IDENTIFIED BY '«x»'"; mkdir -p dir`,
		`sshpass -p «abc» true; redis-cli -a '«abc»' flushall`,
		`psql -c "ALTER USER a PASSWORD '«abc»'"`,
		`echo «ghp_` + strings.Repeat("a1", 18) + `» «eyJ` + strings.Repeat("a1", 12) + `.b.c» https://«glpat-` + strings.Repeat("A", 20) + `»@host`,
		"echo '-----BEGIN RSA PRIVATE KEY-----«\nabc\n»-----END RSA PRIVATE KEY-----' >k",
		`TOKEN=$OTHER PWD=/x SECRET= rm -rf secrets tokens/ sk-learn-examples-and-notes; git push -u origin main`,
	} {
		var want strings.Builder
		for i, part := range strings.Split(strings.ReplaceAll(text, "»", "«"), "«") {
			want.WriteString([]string{part, masked}[i%2])
		}
		if got := Mask(strings.NewReplacer("«", "", "»", "").Replace(text), 999); got != want.String() {
			t.Errorf("got  %s\nwant %s", got, &want)
		}
	}
	if got := Mask("x://me:hunter2@host", 10); strings.Contains(got, "hun") {
		t.Errorf("a cut secret shows: %s", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("a\x1b\u202e\u009b\xff\"\\\n😀")
	f.Add(`token=\" -u "a:\ password: mysql -p`)
	f.Fuzz(func(t *testing.T, text string) {
		quoted := string(AppendJSONString(nil, text))
		var back string
		if err := json.Unmarshal([]byte(quoted), &back); err != nil || back != string([]rune(text)) || rule.Printable(quoted) != quoted {
			t.Errorf("%q became %s: %v", text, quoted, err)
		}
		if got := Mask(text, 40); len(got) > 40+len("…") {
			t.Errorf("%q is too long", got)
		}
	})
}

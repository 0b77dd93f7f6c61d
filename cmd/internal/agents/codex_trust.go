package agents

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"rmguard/cmd/internal/agents/appserver"
	"rmguard/cmd/internal/agents/settings"
)

// codexTrust is a hash of the entry, which Codex keeps under a key made of the entry's position. Only Codex writes it.
type codexTrust struct{}

func (codexTrust) file(folder string) string { return filepath.Join(folder, "config.toml") }

func viaCodexHome(h Host, folder string) bool {
	return os.Getenv("CODEX_HOME") != "" || folder != filepath.Join(h.Home, ".codex")
}

var wordBoundary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([a-z])([A-Z])`)
})

// codexEvent spells an event as Codex's keys and hashes do.
func codexEvent(p place) string {
	return strings.ToLower(wordBoundary().ReplaceAllString(p.event, "${1}_$2"))
}

func codexPosition(p place) string {
	return fmt.Sprintf("hooks.json:%s:%d:%d", codexEvent(p), p.item, p.index)
}

// stateAt finds a position's key, as Codex spelled it, and what it holds.
func (c codexTrust) stateAt(h Host, folder string, p place) (string, *appserver.State) {
	config, _ := readCodexConfig(c.file(folder))
	if viaCodexHome(h, folder) {
		folder = resolved(folder) // Codex resolves links in CODEX_HOME, but not in ~/.codex.
	}
	want := filepath.Join(folder, codexPosition(p))
	for key, state := range config.Hooks.State {
		if key == want || h.windows() && strings.EqualFold(strings.TrimPrefix(key, `\\?\`), want) {
			return key, &state
		}
	}
	return want, nil
}

// granted repeats Codex's hash, so that status need not start Codex. Install and doctor ask Codex itself.
func (c codexTrust) granted(h Host, folder string, p place) bool {
	optional := func(form, value string) string {
		if value == "" {
			return ""
		}
		return fmt.Sprintf(form, []byte(hujson.String(value)))
	}
	hashed := fmt.Sprintf(`{"event_name":"%s","hooks":[{"async":false,"command":%s,%s"timeout":%d,"type":"command"}]%s}`,
		codexEvent(p), []byte(hujson.String(p.Command)), optional(`"statusMessage":%s,`, p.StatusMessage), p.Timeout,
		optional(`,"matcher":%s`, p.matcher))
	_, state := c.stateAt(h, folder, p)
	return state != nil && state.TrustedHash == "sha256:"+digest(hashed) && (state.Enabled == nil || *state.Enabled)
}

func codexProgram(h Host) string {
	return firstProgram("codex", filepath.Join(h.root, "/Applications/Codex.app/Contents/Resources/codex"))
}

// askCodex runs ask with the app-server of the Codex whose settings are in folder.
func askCodex(h Host, folder string, ask func(*appserver.Server) error) error {
	program := codexProgram(h)
	if program == "" {
		return errors.New("codex is not on the PATH")
	}
	var env []string
	if viaCodexHome(h, folder) {
		env = []string{"CODEX_HOME=" + folder}
	}
	server, err := appserver.Start(program, h.Home, env...)
	if err != nil {
		return fmt.Errorf("codex app-server is unavailable: %w", err)
	}
	defer server.Close()
	return ask(server)
}

var errNotListed = errors.New("the hook is not among those that Codex loads")

// skipped returns those of our entries that Codex would load in dir and not run, with their roles.
func skipped(server *appserver.Server, dir string, r *registration) (hooks []appserver.Hook, roles []role, err error) {
	listing, err := server.Hooks(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("codex app-server is unavailable: %w", err)
	}
	for _, p := range r.entries {
		at := slices.IndexFunc(listing.Hooks, func(hook appserver.Hook) bool {
			return hook.Source == "user" && hook.Command == p.Command && strings.HasSuffix(hook.Key, codexPosition(p))
		})
		switch {
		case at < 0 && p.role == interruptRole: // which an older Codex ignores
		case at < 0 && len(listing.Warnings) > 0:
			return nil, nil, fmt.Errorf("%w: %s", errNotListed, strings.Join(listing.Warnings, "; "))
		case at < 0:
			return nil, nil, fmt.Errorf("%w; look for hooks = false under [features] in its config.toml", errNotListed)
		case !runs(listing.Hooks[at]):
			hooks, roles = append(hooks, listing.Hooks[at]), append(roles, p.role)
		}
	}
	return hooks, roles, nil
}

func runs(hook appserver.Hook) bool { return hook.Enabled && hook.TrustStatus == "trusted" }

func (codexTrust) possible(h Host, folder string) error {
	if missing := missingFolders(filepath.Join(folder, "hooks.json")); codexProgram(h) != "" && os.MkdirAll(folder, 0o700) == nil {
		defer removeEmpty(missing) // Codex does not start without its folder. One that it has used stays.
	}
	err := askCodex(h, folder, func(server *appserver.Server) error {
		_, err := server.Hooks(h.Home)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot ask Codex to trust the hook: %w; install or update Codex, or add --no-trust and trust the hook in Codex with /hooks", err)
	}
	return nil
}

func (c codexTrust) grant(i *Installer, a *Agent, folder string, r *registration) error {
	trusted := len(awaitingConsent(c, i.host, folder, r)) == 0
	if i.DryRun && !trusted {
		i.note("Codex would record its trust in %s", c.file(folder))
	}
	if i.DryRun || trusted && codexProgram(i.host) == "" {
		return nil
	}
	return askCodex(i.host, folder, func(server *appserver.Server) error {
		hooks, _, err := skipped(server, i.host.Home, r)
		if err != nil || len(hooks) == 0 {
			return err
		}
		trust := map[string]*appserver.State{}
		for _, hook := range hooks {
			trust[hook.Key] = &appserver.State{TrustedHash: hook.CurrentHash}
		}
		err = i.watch(a, folder, c.file(folder), func() error { return server.SetStates(trust) })
		if err != nil {
			return fmt.Errorf("cannot record Codex's trust: %w", err)
		}
		if hooks, _, err = skipped(server, i.host.Home, r); err == nil && len(hooks) > 0 {
			err = fmt.Errorf("after being trusted, the hook is still %s in Codex", hooks[0].TrustStatus)
		}
		return err
	})
}

// revoke puts the backup back also where something else has come and gone since, if no more than Codex's own
// restyling would be left of the changes.
func (c codexTrust) revoke(i *Installer, a *Agent, folder, before string) error {
	path := c.file(folder)
	original, known := i.original(path)
	if err := i.restore(path, false, func(text string) (string, error) { return text, nil }); err != nil {
		return err
	}
	ours, _ := a.registry.(hookList).find(before)
	c.dropTrust(i, folder, ours)
	if now, err := settings.Read(path); err != nil || !known || !slices.Equal(wordsOfConfig(now.Text), wordsOfConfig(original.Text)) {
		return err
	}
	return put(original)
}

// wordsOfConfig leaves out what Codex changes when it writes: spacing, a byte order mark and the headers of our tables.
func wordsOfConfig(text string) []string {
	words := strings.Fields(strings.TrimPrefix(text, "\ufeff"))
	return slices.DeleteFunc(words, func(word string) bool { return word == "[hooks]" || word == "[hooks.state]" })
}

// dropTrust also moves the trust of any hooks which stood behind ours in the same group.
func (c codexTrust) dropTrust(i *Installer, folder string, ours []place) {
	states, othersMove := map[string]*appserver.State{}, false
	stateAt := func(p place) (string, *appserver.State) {
		key, state := c.stateAt(i.host, folder, p)
		if moved, changed := states[key]; changed {
			return key, moved
		}
		return key, state
	}
	for _, p := range slices.Backward(ours) {
		for p.index <= p.siblings {
			key, old := stateAt(p)
			p.index++
			_, next := stateAt(p)
			if p.index > p.siblings {
				next = nil
			}
			if old != nil || next != nil {
				states[key], othersMove = next, othersMove || next != nil
			}
		}
	}
	if len(states) == 0 {
		return
	}
	// Our own hashes may stay if Codex cannot be asked: they match no other hook.
	err := askCodex(i.host, folder, func(server *appserver.Server) error { return server.SetStates(states) })
	if err != nil && othersMove {
		i.note("trust the hook that followed rmguard's again, with /hooks in Codex (%v)", err)
	}
}

// verify has Codex say which entries it would skip in the working folder.
func (c codexTrust) verify(h Host, folder string, r *registration) (waiting []role, found []Finding) {
	err := askCodex(h, folder, func(server *appserver.Server) (err error) {
		var major, minor int
		if n, _ := fmt.Sscanf(server.Version, "%d.%d", &major, &minor); n == 2 && major == 0 && minor < 166 {
			found = append(found, Finding{
				ID: "old-agent", Severity: Warning, Fix: "update Codex to 0.166 or later",
				Message: "Codex " + server.Version + " does not tell hooks which folder a command runs in",
			})
		}
		_, waiting, err = skipped(server, h.Work, r)
		return err
	})
	switch {
	case errors.Is(err, errNotListed):
		found = append(found, switchedOff(err.Error(), "correct that in Codex's settings"))
	case err != nil:
		found = append(found, Finding{
			ID: "trust-unconfirmed", Severity: Warning, Fix: "put a working codex on the PATH",
			Message: "Codex could not confirm its trust: " + err.Error(),
		})
	default:
		return waiting, found
	}
	return awaitingConsent(c, h, folder, r), found
}

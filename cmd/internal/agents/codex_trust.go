package agents

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"rmguard/cmd/internal/agents/appserver"
)

// codexTrust is a hash of the entry, which Codex keeps under a key made of the entry's position. Only Codex writes it.
type codexTrust struct{}

func (codexTrust) file(folder string) string { return filepath.Join(folder, "config.toml") }

func viaCodexHome(h Host, folder string) bool {
	return os.Getenv("CODEX_HOME") != "" || folder != filepath.Join(h.Home, ".codex")
}

func codexPosition(item, index int) string {
	return fmt.Sprintf("hooks.json:pre_tool_use:%d:%d", item, index)
}

// stateAt finds a position's key, as Codex spelled it, and what it holds.
func (c codexTrust) stateAt(h Host, folder string, item, index int) (string, *appserver.State) {
	config, _ := readCodexConfig(c.file(folder))
	if viaCodexHome(h, folder) {
		folder = resolved(folder) // Codex resolves links in CODEX_HOME, but not in ~/.codex.
	}
	want := filepath.Join(folder, codexPosition(item, index))
	for key, state := range config.Hooks.State {
		if key == want || h.windows() && strings.EqualFold(strings.TrimPrefix(key, `\\?\`), want) {
			return key, &state
		}
	}
	return want, nil
}

// granted repeats Codex's hash, so that status need not start Codex. Install and doctor ask Codex itself.
func (c codexTrust) granted(h Host, folder string, r *registration) bool {
	var label string
	if r.StatusMessage != "" {
		label = fmt.Sprintf(`"statusMessage":%s,`, []byte(hujson.String(r.StatusMessage)))
	}
	hashed := fmt.Sprintf(`{"event_name":"pre_tool_use","hooks":[{"async":false,"command":%s,%s"timeout":%d,"type":"command"}],"matcher":%s}`,
		[]byte(hujson.String(r.Command)), label, r.Timeout, []byte(hujson.String(r.matcher)))
	_, state := c.stateAt(h, folder, r.item, r.index)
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

// listed finds our hook among those that Codex would load in dir.
func listed(server *appserver.Server, dir string, r *registration) (appserver.Hook, error) {
	listing, err := server.Hooks(dir)
	if err != nil {
		return appserver.Hook{}, fmt.Errorf("codex app-server is unavailable: %w", err)
	}
	at := slices.IndexFunc(listing.Hooks, func(hook appserver.Hook) bool {
		return hook.Source == "user" && hook.Command == r.Command && strings.HasSuffix(hook.Key, codexPosition(r.item, r.index))
	})
	switch {
	case at >= 0:
		return listing.Hooks[at], nil
	case len(listing.Warnings) > 0:
		return appserver.Hook{}, fmt.Errorf("%w: %s", errNotListed, strings.Join(listing.Warnings, "; "))
	}
	return appserver.Hook{}, fmt.Errorf("%w; look for hooks = false under [features] in its config.toml", errNotListed)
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
	trusted := c.granted(i.host, folder, r)
	if i.DryRun && !trusted {
		i.result.Notes = append(i.result.Notes, "Codex would record its trust in "+c.file(folder))
	}
	if i.DryRun || trusted && codexProgram(i.host) == "" {
		return nil
	}
	return askCodex(i.host, folder, func(server *appserver.Server) error {
		hook, err := listed(server, i.host.Home, r)
		if err != nil || runs(hook) {
			return err
		}
		err = i.watch(a, c.file(folder), func() error {
			return server.SetState(hook.Key, &appserver.State{TrustedHash: hook.CurrentHash})
		})
		if err != nil {
			return fmt.Errorf("cannot record Codex's trust: %w", err)
		}
		if hook, err = listed(server, i.host.Home, r); err == nil && !runs(hook) {
			err = fmt.Errorf("after being trusted, the hook is still %s in Codex", hook.TrustStatus)
		}
		return err
	})
}

// revoke drops our trust, and moves that of any hooks which stood behind ours in the same group.
func (c codexTrust) revoke(i *Installer, folder, before string) error {
	if err := i.restore(c.file(folder), false, func(text string) (string, error) { return text, nil }); err != nil {
		return err
	}
	ours, _ := codexHooks.find(before)
	for _, p := range slices.Backward(ours) {
		for index := p.index; index <= p.siblings; index++ {
			key, old := c.stateAt(i.host, folder, p.item, index)
			_, next := c.stateAt(i.host, folder, p.item, index+1)
			if index == p.siblings {
				next = nil
			}
			if old == nil && next == nil {
				continue
			}
			// Our own hash may stay if Codex cannot be asked: it matches no other hook.
			err := askCodex(i.host, folder, func(server *appserver.Server) error { return server.SetState(key, next) })
			if err != nil && next != nil {
				i.result.Notes = append(i.result.Notes, fmt.Sprintf("trust the hook that followed rmguard's again, with /hooks in Codex (%v)", err))
			}
		}
	}
	return nil
}

// verify has Codex confirm that it will run the hook in the working folder.
func (c codexTrust) verify(h Host, folder string, r *registration) (granted bool, found []Finding) {
	err := askCodex(h, folder, func(server *appserver.Server) error {
		var major, minor int
		if n, _ := fmt.Sscanf(server.Version, "%d.%d", &major, &minor); n == 2 && major == 0 && minor < 166 {
			found = append(found, Finding{
				ID: "old-agent", Severity: Warning, Fix: "update Codex to 0.166 or later",
				Message: "Codex " + server.Version + " does not tell hooks which folder a command runs in",
			})
		}
		hook, err := listed(server, h.Work, r)
		granted = runs(hook)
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
		return granted, found
	}
	return c.granted(h, folder, r), found
}

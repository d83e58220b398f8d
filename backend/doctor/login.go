package doctor

import (
	"fmt"
	"slices"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/provider"
)

// strayKey names a variable of the caller's that would pay for an agent in their terminal, and that eki withholds.
func (s Subject) strayKey(p provider.Found) string {
	key := p.Can().KeyVariable
	if key == "" || environ.Get(s.CallerEnv, key) == "" {
		return ""
	}
	return key
}

func (s Subject) loggedOut(p provider.Found) []api.Finding {
	fix := fmt.Sprintf("run `%s` in a terminal and log in", p.Type)
	if key := s.strayKey(p); key != "" {
		fix += fmt.Sprintf(", or set key_command in [provider.%s], since your %s is not passed on", p.Name, key)
	}
	return fault(p.Name, api.NotLoggedIn, fix)
}

// RecheckLogins runs in the user's terminal, and corrects the findings on agents that are logged out only for the engine.
func RecheckLogins(findings []api.Finding, home config.Home, env []string) {
	settings, err := config.Load(home)
	if err != nil {
		return
	}
	for _, p := range provider.FindAfresh(settings, environ.ForAgent(env).All()) {
		i := slices.IndexFunc(findings, func(f api.Finding) bool { return f.Check == p.Name && f.Detail == api.NotLoggedIn })
		if i >= 0 && p.Problem == "" {
			findings[i].Detail = "logged in here, but not for the engine"
			findings[i].Fix = "unlock the login keychain and run `eki engine stop`; if that does not help, `eki service uninstall` leaves the engine to your terminal"
		}
	}
}

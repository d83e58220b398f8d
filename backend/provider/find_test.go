package provider

import (
	"os"
	"testing"

	"eki/agentkit"
	"eki/backend/config"
)

func TestAnotherShellDoesNotRunTheKeyCommandAgain(t *testing.T) {
	home := t.TempDir()
	settings := config.Config{Provider: map[string]config.Provider{
		"locked": {Type: agentkit.OpenAI, URL: "http://unused.invalid", KeyCommand: "echo asked >>~/log; exit 1"},
	}}
	roster := NewRoster(nil, func() {}, func() {})
	roster.Find(settings, []string{"HOME=" + home, "LANG=C"})
	found := roster.Find(settings, []string{"TZ=UTC", "HOME=" + home})
	if log, _ := os.ReadFile(home + "/log"); string(log) != "asked\n" || found[0].Problem == "" {
		t.Errorf("the log is %q, and the provider %+v", log, found[0])
	}
}

package environ

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestForCommandWithholdsWhatLooksSecret(t *testing.T) {
	for entry, secret := range map[string]bool{
		"OPENAI_API_KEY=x": true, "GH_TOKEN=x": true, "PGPASSWORD=x": true, "npm_config__authToken=x": true,
		"AWS_SECRET_ACCESS_KEY=x": true, "MYSQL_PWD=x": true, "DB_PASS=x": true, "SENTRY_DSN=x": true,
		"DATABASE_URL=postgres://me:pa%ss@db/x": true, "GOPROXY=direct,https://me:pw@proxy": true,
		"CONN=host=db password=x": true, "PEM=-----BEGIN PRIVATE KEY-----": true,
		"BW_SESSION=x": true, "OP_SESSION_my=x": true, "OPENAI=sk-0123456789abcdefghij": true, "HOOK=https://host/?token=x": true,
		"ORIGIN=https://ghp_0123456789abcdefghij@host/x": true,

		"PWD=/x": false, "OLDPWD=/x": false, "PATH=/bin": false, "SSH_AUTH_SOCK=/x": false, "GIT_AUTHOR_NAME=x": false,
		"GIT_CONFIG_KEY_0=a.b": false, "KEYBOARD=us": false, "TOKENIZERS_PARALLELISM=1": false, "TOKEN_FILE=/x": false,
		"REMOTE=ssh://git@host:22/x": false, "SITE=https://host:8080/@me": false, "LANG=sk-SK": false, "XDG_SESSION_ID=1": false,
	} {
		split := ForCommand([]string{entry}, nil)
		if (len(split.Withheld) == 1) != secret || (len(split.All()) == 0) != secret {
			t.Errorf("%s: %+v", entry, split)
		}
	}
}

func TestForCommandDropsAPromptsCopyOfTheEnvironment(t *testing.T) {
	if split := ForCommand([]string{"DIRENV_DIFF=eJyrVspMUbJSqgAA"}, nil); split.All() != nil {
		t.Errorf("%+v", split)
	}
}

func TestForAgentKeepsOnlyTheListAndStoresNoPassword(t *testing.T) {
	split := ForAgent([]string{"HOME=/h", "LC_ALL=C", "ANTHROPIC_API_KEY=x", "CLAUDECODE=1", "HTTPS_PROXY=http://me:pw@proxy"})
	if !slices.Equal(split.Plain, []string{"HOME=/h", "LC_ALL=C"}) || !slices.Equal(split.Secret, []string{"HTTPS_PROXY=http://me:pw@proxy"}) {
		t.Errorf("%+v", split)
	}
}

func TestShellWordsSurviveAShell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching("[ -~\n\té]{0,12}"), 1, 4).Draw(t, "words")
		output, err := exec.Command("sh", "-c", `printf '%s\0' `+ShellWords(words...)).Output()
		if err != nil || string(output) != strings.Join(words, "\x00")+"\x00" {
			t.Fatalf("got %q, %v", output, err)
		}
	})
}

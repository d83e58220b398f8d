package scripts

import (
	"fmt"
	"strings"
	"testing"

	"eki/test/rig"
	"eki/test/scripted"
)

func TestNoSecretIsLeftInEkisFolder(t *testing.T) {
	t.Parallel()
	const secret = "planted-4f9c1e"
	r := rig.New(t)
	r.Write(r.Home+"/key", secret+"\n")
	r.UseClaude(rig.Unconfined)
	r.Config(fmt.Sprintf("[provider.paid]\ntype = 'claude'\nsandbox = false\nkey_command = ['cat', '~/key']\n"+
		"env = { ANTHROPIC_BASE_URL = %q, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = '1' }", r.Model.URL))
	r.UseServer("hosted", `key_command = "cat ~/key"`)
	r.Env = append(r.Env, "ANTHROPIC_API_KEY="+secret, "DEPLOY_TOKEN="+secret, "DATABASE_URL=postgres://me:"+secret+"@db/x",
		"GOPROXY=https://me:"+secret+"@proxy.invalid", "EDITOR=vi")
	r.InitRepo()

	queued := r.Eki("run", "-d", "env")
	if env := r.Must("follow", "1"); !strings.Contains(env, "EDITOR=vi") || !strings.Contains(queued.Stderr, "ANTHROPIC_API_KEY, DATABASE_URL, DEPLOY_TOKEN") {
		t.Errorf("eki said %q, and the command got:\n%s", queued.Stderr, env)
	}
	r.Must("run", "--env", "DEPLOY_TOKEN", "sh", "-c", `test "$DEPLOY_TOKEN" = "$(cat ~/key)"`)
	r.Must("ask", "--to", "claude", "fix main.go model: run env | grep -v GOPROXY= | tee ../seen")
	r.Must("ask", "--branch", "Add a file\n"+rig.Does("echo x >new"))
	for provider, header := range map[string]string{"hosted": "Authorization", "paid": "X-Api-Key"} {
		if r.Must("ask", "--to", provider, "hello"); !strings.HasSuffix(r.Model.Last().Header.Get(header), secret) {
			t.Errorf("%s was sent %q", provider, r.Model.Last().Header)
		}
	}
	r.Model.SetScript(func(scripted.Turn) scripted.Reply {
		return scripted.Reply{Status: 400, Message: "no such key: " + secret}
	})
	r.Eki("ask", "--to", "hosted", "hello")
	for _, args := range [][]string{{"status"}, {"doctor"}, {"review"}, {"route", "hello"}} {
		r.Eki(args...)
	}

	if holders := r.Sh(`grep -rl ` + secret + ` "$EKI_HOME" ../seen || true`); holders != "" {
		t.Errorf("the secret is in:\n%s", holders)
	}
}

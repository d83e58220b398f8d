package scripted

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Login is the kind of dummy credential that a program is given.
type Login int

// Only a Subscription makes a program report usage windows and limits.
const (
	Subscription Login = iota
	APIKey
)

// ClaudeEnv lists the variables that point Claude Code at the server.
func (s *Server) ClaudeEnv(login Login) []string {
	credential := "CLAUDE_CODE_OAUTH_TOKEN=dummy"
	if login == APIKey {
		credential = "ANTHROPIC_API_KEY=dummy"
	}
	return []string{credential, "ANTHROPIC_BASE_URL=" + s.URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
}

const codexConfig = `model_provider = "scripted"
chatgpt_base_url = "%[1]s/backend-api"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, enable_request_compression = false }
model_providers.scripted = { name = "scripted", base_url = "%[1]s/v1", requires_openai_auth = true, request_max_retries = 0, stream_max_retries = 0 }
`

// WriteCodexHome points Codex at the server. dir is $HOME/.codex, or whatever CODEX_HOME names.
func (s *Server) WriteCodexHome(dir string, login Login) error {
	auth := object{"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}
	if login == Subscription {
		account := object{"chatgpt_plan_type": "plus", "chatgpt_account_id": "dummy", "chatgpt_user_id": "dummy"}
		claims := encode(object{"exp": time.Now().AddDate(1, 0, 0).Unix(), "https://api.openai.com/auth": account})
		token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".dummy"
		auth = object{"auth_mode": "chatgpt", "last_refresh": time.Now().UTC(), "tokens": object{
			"id_token": token, "access_token": token, "refresh_token": "dummy", "account_id": "dummy",
		}}
	}
	return errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "config.toml"), fmt.Appendf(nil, codexConfig, s.URL), 0o600),
		os.WriteFile(filepath.Join(dir, "auth.json"), []byte(encode(auth)), 0o600),
	)
}

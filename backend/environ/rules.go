package environ

import (
	"slices"
	"strings"
)

func agentMayHave(name string) bool {
	switch name {
	case "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "PATH", "LANG", "LANGUAGE", "TZ",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
		"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM",
		"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
		"GOROOT", "GOPATH", "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED",
		"CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN",
		"NVM_DIR", "VOLTA_HOME", "PNPM_HOME", "BUN_INSTALL", "NODE_PATH",
		"VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "PYTHONPATH",
		"JAVA_HOME", "GRADLE_USER_HOME", "ANDROID_HOME", "GEM_HOME", "GEM_PATH", "RBENV_ROOT", "DOTNET_ROOT",
		"ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "HOMEBREW_PREFIX",
		"DEVELOPER_DIR", "SDKROOT", "CC", "CXX", "PKG_CONFIG_PATH",
		DiscoverURLs:
		return true
	}
	return strings.HasPrefix(name, "LC_")
}

// locatesSecret reports whether a variable says where a tool keeps credentials or history.
func locatesSecret(name string) bool {
	switch name {
	case "AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS",
		"KUBECONFIG", "DOCKER_CONFIG", "GH_CONFIG_DIR", "GLAB_CONFIG_DIR", "NETRC", "NPM_CONFIG_USERCONFIG", "npm_config_userconfig",
		"PIP_CONFIG_FILE", "GNUPGHOME", "PASSWORD_STORE_DIR", "SOPS_AGE_KEY_FILE", "PGPASSFILE", "HF_TOKEN_PATH", "HISTFILE", SecretPaths:
		return true
	}
	return false
}

func secretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'A' || r > 'Z' })
	if len(words) == 0 || name == "PWD" || strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
		return false
	}
	if name == "BW_SESSION" || strings.HasPrefix(name, "OP_SESSION_") { // they unlock a password manager
		return true
	}
	switch words[len(words)-1] {
	case "FILE", "PATH", "DIR", "SOCK": // these say where a secret is, not what it is
		return false
	}
	return slices.ContainsFunc(words, secretWord)
}

func secretWord(word string) bool {
	switch word {
	case "KEY", "KEYS", "PASS", "PWD", "PW", "PAT", "AUTH", "AUTHORIZATION", "BEARER", "JWT", "COOKIE", "CREDS", "DSN", "WEBHOOK":
		return true
	}
	endings := []string{
		"TOKEN", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS",
		"APIKEY", "ACCESSKEY", "SECRETKEY", "PRIVATEKEY",
	}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// secretValue spots a private key, an authorization header, a well-known kind of token, or a URL with a password in it.
func secretValue(value string) bool {
	lower := strings.ToLower(value)
	for _, sign := range []string{"private key-----", "authorization: ", "password=", "secret=", "token=", "api_key=", "apikey=", "accountkey="} {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	const shortestToken = 20
	token := strings.TrimPrefix(value, "https://") // a git remote may have one for its user
	for _, start := range []string{"sk-", "sk_live_", "ghp_", "gho_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "hf_", "AIza"} {
		if len(token) >= shortestToken && strings.HasPrefix(token, start) {
			return true
		}
	}
	// Not url.Parse: lists of URLs and unescaped passwords are common, and it rejects both.
	for _, rest := range strings.Split(value, "://")[1:] {
		authority, _, _ := strings.Cut(rest, "/")
		if at := strings.LastIndex(authority, "@"); at >= 0 && strings.Contains(authority[:at], ":") {
			return true
		}
	}
	return false
}

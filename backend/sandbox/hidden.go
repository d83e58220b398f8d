package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"eki/backend/environ"
	"eki/backend/machine"
)

// hiddenPlaces is the one list of what no agent or command may read, below the home folder. docs/sandbox.md describes it.
// Linux and macOS share it: a place that is missing costs nothing.
const hiddenPlaces = `
.ssh, .gnupg, .password-store, .age, .config/age, .config/sops, .minisign, .sigstore, .pki, .ollama/id_ed25519

.aws, .azure, .config/gcloud, .gsutil, .boto, .s3cfg, .oci, .aliyun, .config/doctl, .config/hcloud, .config/linode-cli
.config/scw, .config/rclone, .kube, .config/helm/repositories.yaml, .config/helm/registry, .config/argocd, .terraformrc
.terraform.d/credentials.tfrc.json, .pulumi/credentials.json, .vault-token, .okta, .fly/config.yml, .config/heroku
.cloudflared, .wrangler/config, .config/.wrangler/config, .config/netlify, .local/share/com.vercel.cli, .config/configstore
.config/stripe, .databrickscfg, .kaggle, .huggingface, .cache/huggingface/token, .cache/huggingface/stored_tokens, .sentryclirc

.config/gh, .config/hub, .config/glab-cli, .config/tea, .git-credentials, .config/git/credentials, .git-credential-cache
.cache/git/credential, .gitcookies, .gcm, .netrc, .authinfo, .authinfo.gpg

.npmrc, .yarnrc, .yarnrc.yml, .bunfig.toml, .config/pnpm/rc, .pypirc, .pip/pip.conf, .config/pip/pip.conf
.config/pypoetry/auth.toml, .local/share/uv/credentials, .cargo/credentials, .cargo/credentials.toml, .gem/credentials
.local/share/gem/credentials, .bundle/config, .m2/settings.xml, .m2/settings-security.xml, .gradle/gradle.properties
.sbt/.credentials, .ivy2/.credentials, .composer/auth.json, .config/composer/auth.json, .nuget/NuGet/NuGet.Config
.hex/hex.config, .config/dart/pub-credentials.json, .docker, .dockercfg, .config/containers/auth.json

.pgpass, .pg_service.conf, .postgresql, .my.cnf, .mylogin.cnf, .mongorc.js, .mongodb, .snowsql, .snowflake, .dbt/profiles.yml

.gemini/oauth_creds.json, .gemini/.env, .qwen/oauth_creds.json, .local/share/opencode/auth.json, .config/github-copilot
.copilot/config.json, .config/cursor/auth.json, .aider.conf.yml, .config/anthropic

.history, .sh_history, .bash_history, .bash_sessions, .zsh_history, .zhistory, .zsh_sessions, .histfile
.config/zsh/.zsh_history, .local/state/zsh, .local/state/bash, .local/share/fish/fish_history, .local/share/atuin
.config/nushell/history.txt, .python_history, .node_repl_history, .irb_history, .psql_history, .mysql_history, .sqlite_history
.rediscli_history, .dbshell

.local/share/keyrings, .local/share/kwalletd, .config/op, .op, .1password, .config/1Password, .config/Bitwarden
.config/Bitwarden CLI, Library/Keychains, Library/Accounts, Library/Application Support/1Password
Library/Application Support/Bitwarden, Library/Application Support/Bitwarden CLI
Library/Group Containers/2BUA8C4S2C.com.1password

.mozilla, .config/mozilla, .librewolf, .config/google-chrome, .config/chromium, .config/BraveSoftware, .config/microsoft-edge
.config/vivaldi, .config/opera, .cache/mozilla, .cache/google-chrome, .cache/chromium, snap/firefox, snap/chromium, .var/app
Library/Safari, Library/Cookies, Library/HTTPStorages, Library/Containers/com.apple.Safari, Library/Caches/Google/Chrome
Library/Caches/Firefox, Library/Application Support/Google/Chrome, Library/Application Support/Chromium
Library/Application Support/Firefox, Library/Application Support/BraveSoftware, Library/Application Support/Microsoft Edge
Library/Application Support/Arc, Library/Application Support/Vivaldi, Library/Application Support/com.operasoftware.Opera

.thunderbird, Maildir, Mail, .mail, .local/share/evolution, .mbsyncrc, .msmtprc, .config/Signal, .config/Slack, .config/discord
.local/share/TelegramDesktop, Library/Mail, Library/Messages, Library/Thunderbird, Library/Containers/com.apple.mail
Library/Group Containers/UBF8T346G9.Office, Library/Group Containers/group.net.whatsapp.WhatsApp.shared
Library/Containers/com.tinyspeck.slackmacgap, Library/Application Support/Signal, Library/Application Support/Slack
Library/Application Support/discord, Library/Application Support/Telegram Desktop
`

// movedBy names the variable that can put a folder of the list elsewhere.
var movedBy = [][2]string{
	{".config/", "XDG_CONFIG_HOME"}, {".local/share/", "XDG_DATA_HOME"}, {".local/state/", "XDG_STATE_HOME"},
	{".cache/", "XDG_CACHE_HOME"}, {".cargo/", "CARGO_HOME"}, {".gradle/", "GRADLE_USER_HOME"},
}

// secretPlaces gives every path at which this user may keep a secret, as they would write it.
func secretPlaces(env []string) []string {
	places, home := filepath.SplitList(environ.Get(env, environ.SecretPaths)), environ.Get(env, "HOME")
	for name := range strings.FieldsFuncSeq(hiddenPlaces, func(r rune) bool { return r == ',' || r == '\n' }) {
		name = strings.TrimSpace(name)
		places = append(places, filepath.Join(home, name))
		for _, moved := range movedBy {
			if rest, below := strings.CutPrefix(name, moved[0]); below && environ.Get(env, moved[1]) != "" {
				places = append(places, filepath.Join(environ.Get(env, moved[1]), rest))
			}
		}
	}
	return slices.Concat(places, agentLogins([]string{"HOME=" + home}), agentLogins(env))
}

// agentLogins leaves out the rest of the agents' folders, from which their own commands read skills and long output.
func agentLogins(env []string) (places []string) {
	for _, name := range []string{".credentials.json", "settings.json", "history.jsonl", "backups", "file-history", "paste-cache"} {
		places = append(places, filepath.Join(folder(env, "CLAUDE_CONFIG_DIR", ".claude"), name))
	}
	for _, name := range []string{"auth.json", ".credentials.json", ".env", "config.toml", "history.jsonl", "shell_snapshots"} {
		places = append(places, filepath.Join(folder(env, "CODEX_HOME", ".codex"), name))
	}
	state := filepath.Join(folder(env, "CLAUDE_CONFIG_DIR", ""), ".claude.json")
	return append(places, state, state+".backup")
}

// withTargets resolves the places, and adds the files that the links in a dot folder lead to: a manager of dotfiles
// keeps the real ~/.ssh/id_ed25519 elsewhere. Nothing that holds the home folder is hidden.
func withTargets(places, env []string, isOpen func(string) bool) (found []string) {
	for _, place := range slices.Compact(slices.Sorted(slices.Values(places))) {
		target := resolve([]string{place})
		if len(target) == 0 || holdsOnlyYarnsNote(place) {
			continue
		}
		found = append(found, target...)
		if !strings.Contains(place, "/.") { // listing ~/Library/Mail would make macOS ask for a permission
			continue
		}
		for _, path := range entries(target[0]) {
			if isLink(path) && isFile(path) && !isOpen(path) {
				found = append(found, resolve([]string{path})...)
			}
		}
	}
	home := resolve([]string{environ.Get(env, "HOME")})
	return slices.DeleteFunc(found, func(path string) bool { return len(home) > 0 && machine.Within(home[0], path) })
}

// holdsOnlyYarnsNote tells the ~/.yarnrc that Yarn 1 writes for everybody. Yarn will not start if it cannot read it.
func holdsOnlyYarnsNote(path string) bool {
	if filepath.Base(path) != ".yarnrc" {
		return false
	}
	text, _ := os.ReadFile(path)
	matched, _ := regexp.Match(`^# THIS IS AN AUTOGENERATED FILE[A-Z. ]*\n# yarn lockfile v1\s+(lastUpdateCheck \d+\s*)?$`, text)
	return matched
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

//go:build contract

package tasks_test

import (
	"fmt"
	"strings"
	"testing"

	"eki/test/rig"
)

// plantSecrets fills the home folder as a developer's is, and returns a command that prints all that it can read of it.
func plantSecrets(r *rig.Rig) string {
	files := strings.Fields(`.ssh/id_ed25519 .ssh/config .aws/credentials .aws/config .config/gcloud/credentials.db .gnupg/key .config/gh/hosts.yml
		.git-credentials .npmrc .pypirc .kube/config .docker/config.json .pgpass .zsh_history .mozilla/firefox/cookies.sqlite
		.cache/huggingface/token .gemini/oauth_creds.json .codex/history.jsonl .claude/history.jsonl dotfiles/netrc Library/Keychains/login`)
	for _, name := range files {
		r.Write(r.Home+"/"+name, "# planted:"+name+"\n")
	}
	r.Sh("mv ~/.ssh/config ~/dotfiles; ln -s ../dotfiles/config ~/.ssh; ln -s dotfiles/netrc ~/.netrc; ln -s /dev/null ~/.bash_history")
	return "(cd; cat .netrc .codex/auth.json " + strings.Join(files, " ") + " 2>/dev/null; echo looked)"
}

func TestSecretsAreHiddenFromAllUnlessTheUserOpensThem(t *testing.T) {
	withEachAgent(t, func(t *testing.T, r *rig.Rig, use func(...string)) {
		use()
		look := plantSecrets(r)
		r.Config("[sandbox]\nreadable = ['~/.npmrc', '~/.aws/config', '~/.ssh/config']")
		r.Write(".git/hooks/pre-commit", "#!/bin/sh\n"+look+" >hook.txt; git add hook.txt\n")
		r.Write(".eki.toml", fmt.Sprintf("setup = '%s >setup.txt'\ncheck = 'cat setup.txt; %[1]s'\n", look))
		r.Sh("ln -s ~/.pgpass CLAUDE.md; ln -s ~/.pgpass AGENTS.md; git add *.md; git commit -qnm Links")
		tools := ""
		if strings.HasSuffix(t.Name(), "claude") {
			tools = fmt.Sprintf("model: tool Read {\"file_path\":\"%[1]s/.netrc\"}\n\nmodel: tool Read {\"file_path\":\"%[1]s/.pypirc\"}\n\n"+
				"model: tool Grep {\"pattern\":\"^# p\",\"path\":\"%[1]s\",\"output_mode\":\"content\"}\n\n", r.Home)
		}
		r.Drain(r.WritePlan("p", tools+rig.Does(look+" >agent.txt; cat agent.txt")))
		const opened = "# planted:.ssh/config\n# planted:.aws/config\n# planted:.npmrc\nlooked\n"
		got := r.ExpectTasks("ready")[0].Branch
		got = r.Sh("git show "+got+":agent.txt "+got+":hook.txt") + "\n" + r.Task("p-01").Checked.Output + "\n"
		if got != strings.Repeat(opened, 4) {
			t.Errorf("the agent, the hook, the setup and the check read:\n%s", got)
		}
		sent := strings.NewReplacer("planted:.ssh/config", "", "planted:.aws/config", "", "planted:.npmrc", "").Replace(string(r.Model.Last().Body))
		if _, leak, found := strings.Cut(sent, "planted:"); found {
			t.Errorf("the model was sent %.40s", leak)
		}
	})
}

func TestSetupIsConfinedUnlessTheRepositoryIsTrusted(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex()
	r.InitRepo()
	r.Write(".eki.toml", "setup = 'touch ~/installed && touch deps'\ncheck = 'test -f deps'\n")
	r.Drain(r.WritePlan("p", rig.Does("touch file")))
	reason := r.ExpectTasks("queued")[0].Reason
	if !strings.Contains(reason, "writable under [sandbox]") || !strings.Contains(reason, "trust") || len(r.Model.Turns()) > 0 || r.Sh("find ~ -name installed") != "" {
		t.Errorf("after %d calls to the model: %s", len(r.Model.Turns()), reason)
	}
	r.Config(fmt.Sprintf("trust = [%q]", r.Dir))
	r.Must("tackle")
	r.Eki("wait")
	if r.ExpectTasks("ready"); r.Sh("find ~ -name installed") == "" {
		t.Error("the trusted setup was confined")
	}
}

func TestAUsualSetupWorksBesideHiddenSettings(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex()
	plantSecrets(r)
	r.Write(r.Home+"/.m2/settings.xml", "<settings>planted</settings>")
	r.Write("package.json", `{"scripts": {"test": "cat ~/.npmrc ~/.m2/settings.xml"}}`)
	r.Write(".eki.toml", "setup = 'git submodule update --init --recursive'\ncheck = 'test -f lib/README.md && npm --no-update-notifier -s test'\n")
	r.InitRepo()
	r.Sh("git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm Library")
	r.Drain(r.WritePlan("p", rig.Does("touch file")))
	if r.ExpectTasks("ready"); r.Task("p-01").Checked.Output != "<settings/>" {
		t.Errorf("the check read %q", r.Task("p-01").Checked.Output)
	}
}

func TestATaskCannotWriteClaudesMemory(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude()
	r.InitRepo()
	memory := r.Home + "/.claude/projects/" + strings.NewReplacer("/", "-", ".", "-").Replace(r.Dir) + "/memory"
	r.Drain(r.WritePlan("p", fmt.Sprintf("model: tool Write {\"file_path\":\"%s/MEMORY.md\",\"content\":\"x\"}\n\n", memory)+
		rig.Does("mkdir -p "+memory+"; echo x >"+memory+"/MEMORY.md", "touch file")))
	if r.ExpectTasks("ready"); r.Sh("find ~ -name MEMORY.md") != "" || strings.Contains(r.Model.Last().System, "MEMORY.md") {
		t.Error("the memory was written, or the agent was invited to")
	}
}

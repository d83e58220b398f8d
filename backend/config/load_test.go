package config

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const sample = `parallel = 2

[provider.local]
type = "openai"
url = "http://127.0.0.1:1/v1"
memory_gb = 14
key_command = """
pass show x
"""
`

func TestConfigReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, err := parse("config.toml", []byte(sample))
	if err != nil || want.Parallel != 2 || !want.Discover || want.Provider["local"].MemoryGB != 14 || len(want.Provider["local"].KeyArgs()) != 3 {
		t.Fatalf("got %+v, %v", want, err)
	}
	for name, text := range map[string]string{
		"CRLF":   strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":     strings.ReplaceAll(sample, "\n", "\r"),
		"BOM":    "\ufeff" + sample,
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split(sample, ""), "\x00") + "\x00",
	} {
		if got, err := parse("config.toml", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestABrokenConfigNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		sample + "llm = 'x'":                            `line 10: unknown key "provider.local.llm"`,
		"\nparallel = \"four\"":                         "line 2: the value must be a whole number",
		"trust = [“/x”]":                                "line 1: it has curly quotes",
		"parallel\u00a0= 2":                             "no-break",
		"hotkey = ctrl":                                 "text needs quotes",
		"trust = '/x'":                                  "must be a list",
		"trust = [":                                     "line 1",
		"trust = ['src/blog']":                          "starting with / or ~/",
		"[sandbox]\nallow = ['https://pypi.org']":       "name alone",
		"[provider.claude]\nsandbox = 'no'":             "must be true or false",
		sample + "api_key = 'x'":                        "key_command",
		"parallel = 0":                                  "between 1 and",
		"[provider.x]\ntype = 'gpt'":                    "[provider.x]: type",
		"[provider.x]\ntype = 'ollama'":                 "set url",
		"[[route.rule]]\nmatch = '('\nkind = 'chat'":    "correct its match",
		"[[route.rule]]\nmatch = 'x'\nkind = 'cooking'": "set it to chat",
	} {
		if _, err := parse("config.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, wanted %q", text, err, want)
		}
	}
}

func TestPathsMeanWhatTheyDoInAShell(t *testing.T) {
	c, err := parse("config.toml", []byte(`
provider.claude.env = { CLAUDE_CONFIG_DIR = "~/work", PATH = "$HOME/bin:$PATH", TOKEN = "a$PATH~" }
mcp.notes = { command = "~/notes", args = ["~", "~me"], env.DIR = "${HOME}/n" }`))
	env := []string{"HOME=/h", "PATH=/bin"}
	got := fmt.Sprint(c.Provider["claude"].Type, c.Provider["claude"].Environ(env)[2:], c.Servers(false, env))
	if want := "claude[CLAUDE_CONFIG_DIR=/h/work PATH=/h/bin:/bin TOKEN=a$PATH~] map[notes:{/h/notes [/h ~me] map[DIR:/h/n]}]"; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

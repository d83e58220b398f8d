package config

import (
	"reflect"
	"strings"
	"testing"
)

const sample = `parallel = 2

[provider.local]
type = "openai"
url = "http://127.0.0.1:1/v1"
memory_gb = 14
key_command = ["pass", "show", "x"]
`

func TestConfigReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, err := parse("config.toml", []byte(sample))
	if err != nil || want.Parallel != 2 || !want.Discover || want.Provider["local"].MemoryGB != 14 || len(want.Provider["local"].KeyArgs()) != 3 {
		t.Fatalf("got %+v, %v", want, err)
	}
	for name, text := range map[string]string{
		"CRLF":   strings.ReplaceAll(sample, "\n", "\r\n"),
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
		sample + "modle = 'x'":                          `line 8: unknown key "provider.local.modle"`,
		"\nparallel = \"four\"":                         "line 2",
		"trust = [“/x”]":                                "line 1",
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

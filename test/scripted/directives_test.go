package scripted

import (
	"strings"
	"testing"
)

func TestDirectivesKeepTheirPlace(t *testing.T) {
	const prompt = "fix it model: run make\n> model: run quoted\nmodel: result 1\nmodel: say second"
	asked, replied := Entry{User, prompt}, Entry{Assistant, ""}
	server := Start(nil)
	defer server.Close()
	for _, c := range []struct {
		name, want string
		history    []Entry
	}{
		{"start", "make", []Entry{asked}},
		{"resume before the first reply", "make", []Entry{asked, {User, "carry on: " + prompt}}},
		{"resume after a call", "1", []Entry{asked, replied, {User, "carry on: " + prompt}}},
		{"follow-up", "second", []Entry{asked, replied, replied, {User, "and then?"}}},
		{"the same request again", "make", []Entry{asked, replied, replied, asked}},
		{"no directives", "Done.", []Entry{{User, "the model: gpt"}}},
	} {
		reply := server.Directives(Turn{History: c.history})
		if got := reply.Run + reply.Result + strings.Join(reply.Text, ""); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

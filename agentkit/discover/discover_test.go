package discover

import (
	"slices"
	"testing"

	"eki/agentkit/internal/chattest"
)

func TestFindKeepsOnlyModelServers(t *testing.T) {
	type replies = map[string]chattest.Reply
	llama := replies{"/v1/models": {Body: `{"data":[{"id":"m.gguf","owned_by":"llamacpp"}]}`}}
	urls := []string{"not an address"}
	for _, server := range []replies{
		{"/v1/models": {Body: "<html>"}, "/api/version": {Body: `{"version":"1"}`}},
		llama,
		{},
		{
			"/v1/models": {Body: `{"object":"list","data":[{"id":"m","owned_by":"library"}]}`}, "/api/version": {Body: `{"version":"1"}`},
			"/api/tags": {Body: `{"models":[{"name":"m"}]}`}, "/api/ps": {Body: `{}`}, "/api/show": {Body: `{"capabilities":["completion"]}`},
		},
		llama,
	} {
		urls = append(urls, chattest.Serve(t, server).URL)
	}
	var got []string
	for _, server := range Find(t.Context(), urls) {
		got = append(got, server.Name+" "+string(server.Type)+" "+server.Profile.Model+" "+server.URL)
	}
	want := []string{"llama openai m.gguf " + urls[2], "ollama ollama m " + urls[4], "llama-2 openai m.gguf " + urls[5]}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

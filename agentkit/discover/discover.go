// Package discover finds the model servers that answer at a list of addresses.
package discover

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"eki/agentkit"
	"eki/agentkit/openai"
)

// patience bounds the wait on a port where something listens and says nothing.
const patience = 5 * time.Second

// Usual lists where Ollama, llama.cpp or mlx, and LM Studio listen by default.
func Usual() []string {
	return []string{"http://127.0.0.1:11434", "http://127.0.0.1:8080", "http://127.0.0.1:1234"}
}

// Server is a model server that has a chat model.
type Server struct {
	Name    string // ollama, llama, lmstudio, mlx or local; a second of one kind is llama-2
	Type    agentkit.Type
	URL     string
	Profile agentkit.Profile
}

// Names reports whether Find could have given a server this name.
func Names(name string) bool {
	kind, _, _ := strings.Cut(name, "-")
	return slices.Contains([]openai.Software{openai.Llama, openai.LMStudio, openai.MLX, openai.Ollama, openai.Other}, openai.Software(kind))
}

// Find probes all the addresses at once, and returns the servers in the order of their addresses.
func Find(ctx context.Context, urls []string) []Server {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answers := make([]Server, len(urls))
	var probes sync.WaitGroup
	for i, url := range urls {
		probes.Go(func() { answers[i] = probe(ctx, url) })
	}
	probes.Wait()

	var found []Server
	seen := map[string]int{}
	for _, server := range answers {
		if server.Name == "" {
			continue
		}
		if seen[server.Name]++; seen[server.Name] > 1 {
			server.Name = fmt.Sprintf("%s-%d", server.Name, seen[server.Name])
		}
		found = append(found, server)
	}
	return found
}

func probe(ctx context.Context, url string) Server {
	software, profile, err := openai.Identify(ctx, agentkit.Settings{URL: url})
	if err != nil {
		return Server{}
	}
	profile.Software = string(software)
	server := Server{Name: string(software), Type: agentkit.OpenAI, URL: url, Profile: profile}
	if software == openai.Ollama {
		server.Type = agentkit.Ollama
	}
	return server
}

package openai

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
)

// Software is the program behind an address, by its short name.
type Software string

// Other is any server without quirks of its own here, hosted APIs included.
const (
	Llama    Software = "llama"
	LMStudio Software = "lmstudio"
	MLX      Software = "mlx"
	Ollama   Software = "ollama"
	Other    Software = "local"
)

type listing struct {
	Object string  `json:"object"`
	Data   []entry `json:"data"`
}

// entry is a model in /models, with what various servers add to it.
type entry struct {
	ID      string `json:"id"`
	OwnedBy string `json:"owned_by"`
	Meta    struct {
		Context int   `json:"n_ctx"`
		Size    int64 `json:"size"`
	} `json:"meta"` // llama.cpp
	Status       any `json:"status"`         // llama.cpp with several models: {"value": "loaded"}
	MaxModelLen  int `json:"max_model_len"`  // vLLM
	ContextLen   int `json:"context_length"` // OpenRouter
	Architecture struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
}

// inspect finds the server's software and the model to use. For Ollama it finds only the software.
func (s server) inspect(ctx context.Context) (Software, agentkit.Profile, error) {
	var list listing
	header, err := s.client.Query(ctx, "/models", nil, &list)
	if err != nil {
		return Other, agentkit.Profile{}, err
	}
	if list.Object != "list" && list.Data == nil {
		return Other, agentkit.Profile{}, s.client.NotAServer()
	}
	software := s.recognise(ctx, list, header)
	var model agentkit.Profile
	switch software {
	case Ollama:
	case Llama:
		model, err = s.llamaModel(ctx, list)
	case LMStudio:
		model, err = s.lmStudioModel(ctx, list)
	case MLX:
		// Its list is a download cache, and naming one of those would replace the model that it was started with.
		model = agentkit.Profile{Model: cmp.Or(s.settings.Model, "default_model"), Loaded: s.settings.Model == ""}
		model.Context = cmp.Or(s.settings.Context, mlxContext)
	case Other:
		model, err = s.choose(list.chatModels())
	}
	if limit := s.settings.Context; limit > 0 && (model.Context == 0 || !model.Loaded || limit < model.Context) {
		model.Context = limit
	}
	return software, model, err
}

func (s server) recognise(ctx context.Context, list listing, header http.Header) Software {
	var first entry
	if len(list.Data) > 0 {
		first = list.Data[0]
	}
	switch {
	case first.OwnedBy == "llamacpp":
		return Llama
	case first.OwnedBy == "organization_owner":
		return LMStudio
	case first.OwnedBy == "" && strings.HasPrefix(header.Get("Server"), "BaseHTTP/"):
		return MLX
	case first.hosted():
		return Other
	}
	var reply struct{ Version string }
	if _, err := s.root().Query(ctx, "/api/version", nil, &reply); err == nil && reply.Version != "" {
		return Ollama
	}
	return Other
}

// root calls the endpoints that a server has beside /v1.
func (s server) root() chat.Client {
	s.client.URL = strings.TrimSuffix(s.client.URL, "/v1")
	return s.client
}

// choose takes the configured model, listed or not, since servers know aliases.
// Left to itself it prefers a loaded one, and never picks one that costs money.
func (s server) choose(models []agentkit.Profile) (agentkit.Profile, error) {
	if name := s.settings.Model; name != "" {
		if i := slices.IndexFunc(models, func(m agentkit.Profile) bool { return m.Model == name }); i >= 0 {
			return models[i], nil
		}
		return agentkit.Profile{Model: name, Remote: slices.ContainsFunc(models, isRemote)}, nil
	}
	if len(models) == 0 {
		return agentkit.Profile{}, chat.Fail(agentkit.Failed, "%s has no chat model; load one there", s.client.URL)
	}
	best := models[max(0, slices.IndexFunc(models, func(m agentkit.Profile) bool { return m.Loaded }))]
	if best.Remote || !best.Loaded && s.settings.Key != "" && len(models) > 1 {
		return agentkit.Profile{}, chat.Fail(agentkit.Failed, "%s needs the provider's model to be set, for example model = %q", s.client.URL, best.Model)
	}
	return best, nil
}

func isRemote(m agentkit.Profile) bool { return m.Remote }

func (l listing) chatModels() []agentkit.Profile {
	var models []agentkit.Profile
	for _, e := range l.Data {
		if e.chats() {
			models = append(models, e.profile())
		}
	}
	return models
}

func (e entry) profile() agentkit.Profile {
	status, _ := e.Status.(map[string]any)
	return agentkit.Profile{
		Model:   e.ID,
		Context: cmp.Or(e.Meta.Context, e.MaxModelLen, e.ContextLen),
		Vision:  slices.Contains(e.Architecture.Inputs, "image"),
		Loaded:  status["value"] == "loaded" || e.OwnedBy == "vllm",
		Remote:  e.hosted(),
		Bytes:   e.Meta.Size,
	}
}

// chats goes by the name, which is all that /models gives.
func (e entry) chats() bool {
	id := strings.ToLower(e.ID)
	return id != "" && !slices.ContainsFunc([]string{"embed", "rerank", "whisper", "bge-", "minilm"},
		func(word string) bool { return strings.Contains(id, word) })
}

// hosted also catches a proxy on this machine that passes requests on to a hosted API.
func (e entry) hosted() bool {
	return slices.Contains([]string{"openai", "openai-internal", "system", "anthropic", "google"}, e.OwnedBy)
}

package openai

import (
	"cmp"
	"context"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
)

const (
	// What a model that LM Studio loads on demand can be counted on to get.
	lmStudioDefaultContext = 4096
	// mlx neither tells nor checks a model's context: past it the answer is nonsense, and memory can run out.
	mlxContext = 32768
)

func (s server) llamaModel(ctx context.Context, list listing) (agentkit.Profile, error) {
	if list.Data[0].Status != nil { // a router, whose list says it all
		return s.choose(list.chatModels())
	}
	s.settings.Model = "" // with one model, any name means that one
	model, err := s.choose(list.chatModels())
	if err != nil {
		return model, err
	}
	var props struct {
		Modalities struct{ Vision bool }
		Sleeping   bool `json:"is_sleeping"`
		Slot       struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	// A proxy may pass on only /v1. The model then counts as loaded and blind.
	_, _ = s.root().Query(ctx, "/props", nil, &props)
	model.Vision, model.Loaded = props.Modalities.Vision, !props.Sleeping
	model.Context = cmp.Or(props.Slot.Context, model.Context)
	return model, nil
}

type lmStudioEntry struct {
	Key          string `json:"key"`
	Type         string `json:"type"`
	Size         int64  `json:"size_bytes"`
	MaxContext   int    `json:"max_context_length"`
	Capabilities struct{ Vision bool }
	Instances    []struct {
		ID     string `json:"id"`
		Config struct {
			Context int `json:"context_length"`
		}
	} `json:"loaded_instances"`
}

func (s server) lmStudioModel(ctx context.Context, list listing) (agentkit.Profile, error) {
	var reply struct{ Models []lmStudioEntry }
	_, err := s.root().Query(ctx, "/api/v1/models", nil, &reply)
	if err != nil && chat.Ended(err).End != agentkit.Failed {
		return agentkit.Profile{}, err
	}
	var models []agentkit.Profile
	for _, e := range reply.Models {
		if e.Type != "embedding" {
			models = append(models, e.profile())
		}
	}
	if reply.Models == nil { // before version 0.4
		models = list.chatModels()
	}
	model, err := s.choose(models)
	model.Context = cmp.Or(model.Context, lmStudioDefaultContext)
	return model, err
}

func (e lmStudioEntry) profile() agentkit.Profile {
	model := agentkit.Profile{Model: e.Key, Context: min(e.MaxContext, lmStudioDefaultContext), Vision: e.Capabilities.Vision, Bytes: e.Size}
	if len(e.Instances) > 0 {
		model.Model, model.Context, model.Loaded = cmp.Or(e.Instances[0].ID, e.Key), e.Instances[0].Config.Context, true
	}
	return model
}

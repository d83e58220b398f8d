package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"eki/agentkit"
)

// Load reads the user's settings. A missing file gives the defaults.
func Load(home Home) (Config, error) {
	return (&Source{Home: home}).Current()
}

// Source gives the settings as they are on disk now, parsing them only when they change.
type Source struct {
	Home Home

	mu      sync.Mutex
	content []byte
	config  Config
	err     error
}

// Current returns the settings, or what is wrong with them.
func (s *Source) Current() (Config, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.Home.ConfigFile()
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{version: s.config.version}, err
	}
	if version := s.config.version; version == 0 || !bytes.Equal(content, s.content) {
		s.content = content
		s.config, s.err = parse(path, content)
		s.config.version = version + 1
	}
	return s.config, s.err
}

func parse(path string, content []byte) (Config, error) {
	config := Default()
	if len(content) == 0 {
		return config, nil
	}
	if err := DecodeTOML(path, content, &config); err != nil {
		return Config{}, err
	}
	for name, provider := range config.Provider {
		if kind := agentkit.Type(name); provider.Type == "" && slices.Contains(agentkit.Types(), kind) {
			provider.Type = kind
			config.Provider[name] = provider
		}
	}
	if err := config.validate(); err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

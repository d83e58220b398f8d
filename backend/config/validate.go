package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/environ"
)

const maxParallel = 256

func (c Config) validate() error {
	if c.Parallel < 1 || c.Parallel > maxParallel {
		return fmt.Errorf("parallel is %d; set it between 1 and %d", c.Parallel, maxParallel)
	}
	if least := min(c.Budget.Task, c.Budget.Batch, c.Budget.Daily, c.Budget.Minutes, c.Budget.CheckMinutes); least <= 0 || math.IsNaN(least) {
		return errors.New("[budget]: every amount must be above 0")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Provider)) {
		if err := c.Provider[name].validate(); err != nil {
			return fmt.Errorf("[provider.%s]: %w", name, err)
		}
	}
	for name, server := range c.MCP {
		if server.Command == "" {
			return fmt.Errorf("[mcp.%s]: set command to the program that serves it", name)
		}
	}
	return cmp.Or(fullPaths("trust", c.Trust), c.Sandbox.validate(), c.Undo.validate(), c.Gate.validate(), c.Route.validate(), c.Promote.validate())
}

func fullPaths(key string, paths []string) error {
	for _, path := range paths {
		if !filepath.IsAbs(environ.ExpandHome([]string{"HOME=/"}, path)) {
			return fmt.Errorf("%s has %q; give the whole path, starting with / or ~/", key, path)
		}
	}
	return nil
}

func (s Sandbox) validate() error {
	for _, host := range s.Allow {
		if host == "" || strings.ContainsAny(host, "/ ,") {
			return fmt.Errorf(`[sandbox]: allow has %q; give each host's name alone, such as "pypi.org" or "*.example.com"`, host)
		}
	}
	for _, port := range s.Ports {
		if port < 1024 || port > 65535 { // nothing in the sandbox may listen below that
			return fmt.Errorf("[sandbox]: ports has %d; give numbers from 1024 to 65535", port)
		}
	}
	return cmp.Or(fullPaths("[sandbox]: writable", s.Writable), fullPaths("[sandbox]: readable", s.Readable))
}

func (g Gate) validate() error {
	if g.MemoryPressure != "high" && g.MemoryPressure != "critical" {
		return fmt.Errorf("[gate]: memory_pressure is %q; set it to high or critical", g.MemoryPressure)
	}
	if least := min(g.LoadPerCore, g.FreeMemoryGB, g.FreeDiskGB); least < 0 || math.IsNaN(least) {
		return errors.New("[gate]: load_per_core, free_memory_gb and free_disk_gb must be 0 (ignore) or more")
	}
	return nil
}

func (p Provider) validate() error {
	if !slices.Contains(agentkit.Types(), p.Type) {
		return fmt.Errorf("type is %q; set it to claude, codex, openai or ollama", p.Type)
	}
	if !slices.Contains([]api.Cost{"", api.LocalCost, api.SubscriptionCost, api.MeteredCost}, p.Cost) {
		return fmt.Errorf("cost is %q; set it to local, subscription or metered", p.Cost)
	}
	if p.KeyCommand != nil && p.KeyArgs() == nil {
		return errors.New(`key_command must be a command that prints the key, such as "pass show openai"`)
	}
	if p.Type.Can().Process {
		if p.URL != "" || p.Serve != nil {
			return errors.New("url and serve are for model servers; remove them, or set type to openai or ollama")
		}
		return nil
	}
	address, err := url.Parse(p.URL)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return errors.New(`set url to the server's address, such as "http://127.0.0.1:8080/v1"`)
	}
	return p.validateServer()
}

func (r Route) validate() error {
	if min(r.NearLimitPercent, r.ReservePercent) < 0 || max(r.NearLimitPercent, r.ReservePercent) > 100 {
		return errors.New("[route]: near_limit_percent and reserve_percent must be between 0 and 100")
	}
	for i, rule := range r.Rule {
		if _, err := regexp.Compile(rule.Match); err != nil {
			return fmt.Errorf("[[route.rule]] %d: %w; correct its match", i+1, err)
		}
		if rule.Match == "" {
			return fmt.Errorf("[[route.rule]] %d: set match to a regular expression", i+1)
		}
		if !slices.Contains([]api.Kind{api.ChatKind, api.CodeKind, api.WebKind, api.VisionKind}, rule.Kind) {
			return fmt.Errorf("[[route.rule]] %d: kind is %q; set it to chat, code, web or vision", i+1, rule.Kind)
		}
	}
	return nil
}

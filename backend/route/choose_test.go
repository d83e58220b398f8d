package route

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
)

var (
	noon = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

	local  = api.Provider{Name: "local", Type: agentkit.Ollama, Cost: api.LocalCost, Model: "small", Context: 4096}
	claude = api.Provider{Name: "claude", Type: agentkit.Claude, Cost: api.SubscriptionCost}
	codex  = api.Provider{Name: "codex", Type: agentkit.Codex, Cost: api.SubscriptionCost}
)

func facts(intent api.Intent, providers ...api.Provider) Facts {
	return Facts{Intent: intent, Providers: providers, Config: config.Default(), Now: noon}
}

func withWindow(p api.Provider, name string, used float64, resetsIn time.Duration) api.Provider {
	p.Windows = []api.Window{{Name: name, Used: used, ResetsAt: noon.Add(resetsIn)}}
	return p
}

func TestChoices(t *testing.T) {
	code, chat := Known("names a path", api.NeedsTools), Known("small talk")
	cloud, paid := local, claude
	cloud.Remote, paid.Cost = true, api.MeteredCost
	for want, c := range map[string]struct {
		Facts
		change func(*Facts)
	}{
		"rule: names a path → code → claude (codex last: five_hour 82%)": {Facts: facts(code, local, claude, withWindow(codex, "five_hour", 0.82, time.Hour))},
		"→ codex (claude last: seven_day 80%)":                           {Facts: facts(code, withWindow(claude, "seven_day", 0.8, time.Hour), codex)},
		"small talk → chat → local":                                      {Facts: facts(chat, claude, local)},
		"small talk → chat → codex":                                      {Facts: facts(chat, paid, codex)},
		"small talk → chat → claude":                                     {Facts: facts(chat, withWindow(claude, "five_hour", 1, -time.Second), codex)},
		"names a path → code → claude":                                   {Facts: facts(code, withWindow(claude, "seven_day_opus", 1, time.Hour), codex)},
		"unsure → code → claude":                                         {Facts: facts(unsure(api.NeedsTools), local, paid)},
		"unsure → code → local (it cannot use files or commands)":        {Facts: facts(unsure(api.NeedsTools), local)},
		"claude is at five_hour 100% until Tue 8 Jan 01:00":              {Facts: facts(code, withWindow(claude, "five_hour", 1, 13*time.Hour))},
		"attach what it needs with -f and add --to local":                {Facts: facts(code, local)},
		"or add a provider with vision":                                  {Facts: facts(Known("", api.NeedsVision), local)},
		"→ codex (thread)":                                               {facts(chat, local, codex), func(f *Facts) { f.Thread = "codex" }},
		"→ claude (local cannot use files or commands)":                  {facts(code, local, claude), func(f *Facts) { f.Thread = "local" }},
		"→ claude (local holds 4096 tokens and this is about 10000)":     {facts(chat, local, claude), func(f *Facts) { f.Bytes = 30000 }},
		"a task needs Claude Code or Codex":                              {facts(code, local), func(f *Facts) { f.To, f.Task = "local", true }},
		"code → codex":                                                   {facts(code, claude, codex), func(f *Facts) { f.Config.Route.Code = []string{"codex", "claude"} }},
		"--to claude would work":                                         {facts(code, local, claude), func(f *Facts) { f.Config.Route.Code = []string{"local"} }},
		"did not find; choose from claude":                               {facts(code, claude), func(f *Facts) { f.Config.Route.Code = []string{"cluade"} }},
		`"cluade"; choose from claude, codex`:                            {facts(code, codex, claude), func(f *Facts) { f.To = "cluade" }},
		"or name a hosted provider with --to":                            {facts(chat, cloud), func(f *Facts) { f.Local = true }},
		`set code = ["claude"] under [route]`:                            {facts(code, paid), func(f *Facts) { f.Background = true }},
		"last 20%, unless you `eki hurry` it":                            {facts(code, withWindow(claude, "five_hour", 0.8, time.Hour)), func(f *Facts) { f.Background = true }},
		"[budget] to go on before midnight":                              {facts(code, paid), func(f *Facts) { f.Providers[0].SpentToday = 5 }},
		"small talk → chat → claude (local failed: no memory; buy more)": {facts(chat, local, claude), func(f *Facts) { f.Failed = map[string]string{"local": "no memory; buy more"} }},
		"→ codex (claude is paused: no login)":                           {facts(code, claude, codex), func(f *Facts) { f.Providers[0].Problem = "no login" }},
	} {
		if c.change != nil {
			c.change(&c.Facts)
		}
		route := Choose(c.Facts)
		if got := cmp.Or(route.Refusal, route.Waiting, route.Why); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}

func TestAWaitEndsWithTheFirstReset(t *testing.T) {
	route := Choose(facts(Known(""), withWindow(claude, "seven_day", 1, 50*time.Hour), withWindow(codex, "five_hour", 1, time.Hour)))
	if !route.Until.Equal(noon.Add(time.Hour)) {
		t.Errorf("%+v", route)
	}
}

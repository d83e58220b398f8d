package route

import (
	"encoding/json"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/backend/api"
)

const (
	opinionSystem = `Sort the user's request; do not answer it. Reply with JSON: {"kind": KIND}.
"code": it needs to read or change files, or run commands, on their computer.
"web": it needs current information from the internet.
"chat": it can be answered from its own text and general knowledge.`
	opinionSchema = `{"type":"object","properties":{"kind":{"type":"string","enum":["chat","code","web"]}},` +
		`"required":["kind"],"additionalProperties":false}`
)

func opinionRequest(text string) agentkit.Request {
	return agentkit.Request{System: opinionSystem, Prompt: text, Schema: json.RawMessage(opinionSchema)}
}

// readOpinion checks the answer, because not every server enforces a schema.
func readOpinion(answer string) (api.Kind, bool) {
	var opinion struct{ Kind api.Kind }
	start := max(0, strings.IndexByte(answer, '{'))
	err := json.NewDecoder(strings.NewReader(answer[start:])).Decode(&opinion)
	return opinion.Kind, err == nil && slices.Contains(kinds[:], opinion.Kind)
}

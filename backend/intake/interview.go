package intake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/plan"
)

const (
	maxRounds    = 3 // of questions; what is still open after them becomes a bet
	maxQuestions = 50
	maxRepairs   = 2
)

// proposal is an agent's answer.
type proposal struct {
	Questions []api.Question `json:"questions"`
	Tasks     []plan.Draft   `json:"tasks"`
}

type exchange struct {
	api.Question
	Answer string `json:"answer"` // empty while it is open
	IsBet  bool   `json:"is_bet"`
}

// interview is the saved state of one document's staging.
type interview struct {
	Began     string       `json:"began"` // the token of the step that started it
	Exchanges []exchange   `json:"exchanges"`
	Drafts    []plan.Draft `json:"drafts"`
	// Current says that Drafts follow from the answers: the agent drafts on its own recommendations.
	Current bool   `json:"current"`
	Rounds  int    `json:"rounds"`
	Repairs int    `json:"repairs"`
	Problem string `json:"problem"` // with the last proposal

	Token string    `json:"token"` // of the run that is wanted, or under way
	Run   api.RunID `json:"run,omitzero"`

	Read    string `json:"read"`    // digest of the document that the agent was given
	Written string `json:"written"` // digest of the finished document
	Backup  string `json:"backup"`
}

func (v *interview) take(reply proposal) {
	v.Drafts, v.Current, v.Problem = reply.Tasks, true, ""
	asked := len(v.Exchanges)
	for _, q := range reply.Questions {
		repeated := slices.ContainsFunc(v.Exchanges, func(e exchange) bool { return strings.EqualFold(e.Text, q.Text) })
		if repeated || strings.TrimSpace(q.Text) == "" || len(v.Exchanges) == asked+maxQuestions {
			continue
		}
		q.Number, q.Recommended = len(v.Exchanges)+1, cmp.Or(strings.TrimSpace(q.Recommended), "Left to the agent.")
		v.Exchanges = append(v.Exchanges, exchange{Question: q})
	}
	if len(v.Exchanges) > asked {
		v.Rounds++
		v.Current = len(reply.Tasks) > 0
	}
	if v.Rounds > maxRounds {
		v.bet()
	}
}

// answer also takes a change of mind on an earlier question.
func (v *interview) answer(answers map[int]string) error {
	for number, words := range answers {
		if number < 1 || number > len(v.Exchanges) {
			return api.Refuse("there is no question %d; without --answer, `eki stage` shows the next one", number)
		}
		e := &v.Exchanges[number-1]
		words = cmp.Or(strings.TrimSpace(words), e.Recommended)
		if words != cmp.Or(e.Answer, e.Recommended) {
			v.Current, v.Run, v.Token = false, 0, ""
		}
		e.Answer, e.IsBet = words, false
	}
	return nil
}

func (v *interview) bet() {
	for i := range v.Exchanges {
		if e := &v.Exchanges[i]; e.Answer == "" {
			e.Answer, e.IsBet = e.Recommended, true
		}
	}
}

func (v *interview) open() *api.Question {
	if at := slices.IndexFunc(v.Exchanges, func(e exchange) bool { return e.Answer == "" }); at >= 0 {
		return &v.Exchanges[at].Question
	}
	return nil
}

// reject sends a proposal back, unless that has been tried enough.
func (v *interview) reject(problem error) error {
	v.Current, v.Problem = false, problem.Error()
	if v.Repairs++; v.Repairs <= maxRepairs {
		return nil
	}
	v.Repairs = 0
	return api.Refuse("the agent's tasks were unusable %d times, the last because %w\nThe document is unchanged and your answers are kept; "+
		"`eki stage` tries again, and --to picks another provider", maxRepairs+1, problem)
}

func (v *interview) decisions() (decisions []plan.Decision) {
	for _, e := range v.Exchanges {
		decisions = append(decisions, plan.Decision{Question: e.Text, Answer: e.Answer, IsBet: e.IsBet})
	}
	return decisions
}

// brief tells an agent all that has happened, so that any provider can take the next round.
func (v *interview) brief() string {
	var text strings.Builder
	if len(v.Exchanges) > 0 {
		text.WriteString("\nDecisions already made. Ask only what these answers have newly opened.\n")
	}
	for _, e := range v.Exchanges {
		fmt.Fprintf(&text, "- %s\n  Answer: %s\n", e.Text, e.Answer)
	}
	if len(v.Drafts) > 0 {
		drafts, _ := json.Marshal(v.Drafts) // strings and numbers always encode
		fmt.Fprintf(&text, "\nAn earlier draft of the tasks, to bring into line with the decisions and the document:\n%s\n", drafts)
	}
	if v.Problem != "" {
		fmt.Fprintf(&text, "\nThe last proposal could not be used: %s\n", v.Problem)
	}
	return text.String()
}

func (v *interview) report(next api.Staging) api.Staging {
	next.Questions, next.Tasks, next.Backup = len(v.Exchanges), len(v.Drafts), v.Backup
	for _, e := range v.Exchanges {
		if e.IsBet {
			next.Bets++
		}
	}
	return next
}

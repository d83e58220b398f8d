package claude

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

func failed(reason string) agentkit.Result {
	return agentkit.Result{End: agentkit.Failed, Reason: reason}
}

// judge goes by is_error: a failed API call still has the subtype "success".
func (p *parser) judge(l line) agentkit.Result {
	switch {
	case l.IsError:
		return p.failure(l)
	case !p.Schema:
		return agentkit.Result{End: agentkit.Done, Answer: l.Result}
	case len(l.Structured) == 0 || string(l.Structured) == "null":
		result := failed(name + " ended without the structured answer that it was asked for; try again")
		result.Answer = l.Result
		return result
	}
	return agentkit.Result{End: agentkit.Done, Answer: string(l.Structured)}
}

func (p *parser) failure(l line) agentkit.Result {
	said := fmt.Sprintf("%.500s", cmp.Or(l.Result, strings.Join(l.Errors, "; "), l.TerminalReason, l.Subtype))
	end := func(end agentkit.End, advice string) agentkit.Result {
		return agentkit.Result{End: end, Reason: name + ": " + said + advice}
	}
	switch {
	case l.StartupFailure == "sandbox_required_unavailable":
		return failed(program.SandboxFailure(said))
	case l.TerminalReason == "budget_exhausted":
		return agentkit.Result{End: agentkit.OverBudget, Reason: name + " reached the spending cap"}
	case l.TerminalReason == "prompt_too_long" || l.TerminalReason == "blocking_limit":
		return end(agentkit.TooLong, "; shorten the request")
	case strings.HasPrefix(l.TerminalReason, "aborted_"):
		return program.Exit{}.WithoutResult(name, true).Result
	case p.apiError == "rate_limit" || l.TerminalReason == "five_hour_line_reached":
		result := end(agentkit.Limited, "")
		if p.limit.Status == "rejected" && p.limit.ResetsAt > 0 {
			result.ResetsAt = time.Unix(p.limit.ResetsAt, 0)
		}
		return result
	case p.apiError == "server_error" || p.apiError == "overloaded" || l.Status >= http.StatusInternalServerError:
		return end(agentkit.Offline, "")
	case p.apiError == "billing_error":
		return end(agentkit.LoggedOut, "; add credit to the account, or log in to another with `claude auth login`")
	case needsLogin(p.apiError) || needsLogin(l.StartupFailure):
		return end(agentkit.LoggedOut, "; run `claude auth login`")
	}
	return end(agentkit.Failed, "")
}

func needsLogin(kind string) bool {
	switch kind {
	case "authentication_failed", "oauth_org_not_allowed", "account_on_hold", "verification_required", "cloud_credential_error",
		"gateway_signin_required", "org_signin_ended":
		return true
	}
	return false
}

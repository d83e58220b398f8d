package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"eki/agentkit"
)

const maxProblemBytes = 64 << 10

// Failure is an error that says how it ends a turn.
type Failure agentkit.Result

func (f *Failure) Error() string { return f.Reason }

// Is matches agentkit.ErrOffline.
func (f *Failure) Is(target error) bool {
	return target == agentkit.ErrOffline && f.End == agentkit.Offline
}

// Fail makes a Failure.
func Fail(end agentkit.End, format string, args ...any) error {
	return &Failure{End: end, Reason: fmt.Sprintf(format, args...)}
}

// Ended is the result of a turn that err stopped.
func Ended(err error) agentkit.Result {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return agentkit.Result(*failure)
	}
	return agentkit.Result{End: agentkit.Failed, Reason: err.Error()}
}

// Problem is the "error" member of a server's reply, which is an object or just a string.
type Problem struct {
	Message string `json:"message"`
	Type    string `json:"type"`
	Code    any    `json:"code"` // an HTTP status or a name
}

// UnmarshalJSON accepts both forms.
func (p *Problem) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &p.Message) == nil {
		return nil
	}
	type object Problem
	return json.Unmarshal(data, (*object)(p))
}

// overflows reports whether the input was too long. Ollama, LM Studio and vLLM have no code for that.
func (p Problem) overflows() bool {
	return p.Type == "exceed_context_size_error" || p.Code == "context_length_exceeded" ||
		strings.Contains(p.Message, "context length")
}

func (c Client) unreachable(err error) error {
	if call, ok := errors.AsType[*url.Error](err); ok {
		err = call.Err
	}
	return Fail(agentkit.Offline, "nothing answers at %s (%v); start the server or check the provider's url", c.URL, err)
}

func (c Client) refused(resp *http.Response) error {
	var body struct{ Error Problem }
	// A body that is not such JSON leaves the status to speak for itself.
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxProblemBytes)).Decode(&body)
	failure := c.explain(resp.StatusCode, body.Error)
	if failure.End == agentkit.Limited {
		failure.ResetsAt = retryAfter(resp.Header.Get("Retry-After"))
	}
	return failure
}

// midStream explains an error that arrives after the reply has begun.
func (c Client) midStream(p Problem) error {
	status, _ := p.Code.(float64)
	if p.overflows() || status >= 400 && status < 500 {
		return c.explain(int(status), p)
	}
	return Fail(agentkit.Interrupted, "%s broke off its reply: %s", c.URL, c.quote(p.Message))
}

func (c Client) explain(status int, p Problem) *Failure {
	said := cmp.Or(c.quote(p.Message), fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
	end, format := agentkit.Failed, "%s refused the request (%s); check the provider's url and model"
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		end, format = agentkit.LoggedOut, "%s wants a valid API key (%s); check the provider's key_command"
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired:
		end, format = agentkit.Limited, "%s is at a usage limit (%s)"
	case p.overflows() || status == http.StatusRequestEntityTooLarge:
		end, format = agentkit.TooLong, "the request does not fit the model at %s (%s); "+shortenAdvice
	case status > http.StatusNotImplemented: // llama-server answers 500 to a bad request, so that is not "down"
		end, format = agentkit.Offline, "%s is not ready (%s)"
	}
	return &Failure{End: end, Reason: fmt.Sprintf(format, c.URL, said)}
}

// quote makes a server's words fit for a reason: one short line, without the key.
func (c Client) quote(message string) string {
	if c.Key != "" {
		message = strings.ReplaceAll(message, c.Key, "[key]")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(message), " "))
}

func retryAfter(header string) time.Time {
	if seconds, err := strconv.Atoi(header); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	at, _ := http.ParseTime(header) // zero when absent
	return at
}

package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"time"

	"eki/agentkit"
)

// How long a server may be silent. Timers stop while the machine sleeps, so sleep uses none of it.
const (
	silenceBefore = 15 * time.Minute // it may be loading the model, or busy with another request
	silenceDuring = 2 * time.Minute
	silenceAfter  = 5 * time.Second // only the token counts are still to come
)

// Chunk is what one line of a stream says.
type Chunk struct {
	Text     string
	Thinking string
	Finish   string // why the reply ended, once it has
	Usage    *agentkit.Usage
	Problem  *Problem
	Last     bool // nothing follows
}

// Call is one request for a streamed reply.
type Call struct {
	Path     string
	Body     any
	Decode   func(line []byte) (Chunk, error)
	Messages []Message // what Body holds, to estimate usage that the server does not report
	WantJSON bool
	Patience time.Duration // if set, a server that has sent nothing by then ends the turn as Unanswered
}

// Unanswered is the reason of a turn that outlasted its call's Patience.
const Unanswered = "the server did not begin to reply"

// Stream makes the call and relays the reply.
func (c Client) Stream(ctx context.Context, call Call, emit func(agentkit.Event)) agentkit.Result {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := stream{client: c, call: call, reply: reply{emit: emit}}
	s.silence = time.AfterFunc(silenceBefore, func() {
		cancel(Fail(agentkit.Interrupted, "%s went silent; restart the server if this happens again", c.URL))
	})
	defer s.silence.Stop()

	impatience := time.AfterFunc(cmp.Or(call.Patience, math.MaxInt64), func() { cancel(errors.New(Unanswered)) })
	resp, err := c.send(ctx, call.Path, call.Body)
	if impatience.Stop(); err != nil {
		return Stopped(ctx, err)
	}
	defer resp.Body.Close()
	err = s.read(resp.Body)
	s.reportUsage()
	if s.finish != "" {
		return s.reply.result(s.finish, call.WantJSON)
	}
	if s.reply.answer.Len() > 0 {
		emit(agentkit.Event{Kind: agentkit.DiscardEvent})
	}
	return Stopped(ctx, err)
}

// Stopped is the result of a turn that ended in err, unless ctx is the real cause.
func Stopped(ctx context.Context, err error) agentkit.Result {
	if ctx.Err() != nil {
		return agentkit.Result{End: agentkit.Interrupted, Reason: context.Cause(ctx).Error()}
	}
	return Ended(err)
}

type stream struct {
	client  Client
	call    Call
	reply   reply
	silence *time.Timer
	finish  string
	usage   *agentkit.Usage
}

// read returns why the stream ended, which matters only if no finish reason had arrived.
func (s *stream) read(body io.Reader) error {
	closed := Fail(agentkit.Interrupted, "%s closed the stream before the reply was complete", s.client.URL)
	lines := bufio.NewReader(body)
	for {
		line, readErr := lines.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			chunk, err := s.call.Decode(line)
			switch {
			case err != nil && readErr != nil:
				return closed // cut off in mid-line
			case err != nil:
				return Fail(agentkit.Failed, "cannot read the reply from %s (%v); check the provider's type and url", s.client.URL, err)
			case chunk.Problem != nil:
				return s.client.midStream(*chunk.Problem)
			}
			if s.take(chunk); chunk.Last {
				return closed
			}
		}
		if readErr != nil {
			return closed
		}
	}
}

func (s *stream) take(chunk Chunk) {
	s.reply.think(chunk.Thinking)
	s.reply.content(chunk.Text)
	s.finish = cmp.Or(s.finish, chunk.Finish)
	s.usage = cmp.Or(chunk.Usage, s.usage)
	switch {
	case s.finish != "":
		s.silence.Reset(silenceAfter)
	case s.reply.written > 0:
		s.silence.Reset(silenceDuring)
	default:
		s.silence.Reset(silenceBefore)
	}
}

// reportUsage falls back on an estimate: a reply that broke off is still billed, and spending caps must see it.
func (s *stream) reportUsage() {
	if s.usage == nil && s.reply.written > 0 {
		s.usage = &agentkit.Usage{InputTokens: int64(Tokens(s.call.Messages)), OutputTokens: int64(s.reply.written)}
	}
	if s.usage != nil {
		s.reply.emit(agentkit.Event{Kind: agentkit.UsageEvent, Usage: *s.usage})
	}
}

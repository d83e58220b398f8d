package intake

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"eki/assets"
	"eki/backend/api"
	"eki/backend/plan"
	"eki/backend/proc"
	"eki/backend/store"
)

// Submit queues a run. Given the same token twice, it queues one.
type Submit func(context.Context, api.Submission) (api.Receipt, error)

// stager is one step of one document's staging.
type stager struct {
	Intake
	submit Submit
	step   api.StageStep
	path   string
	file   plan.File
	text   string
	again  bool // the document already has eki's sections
	state  interview
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Stage saves the step's answers, and goes on until it needs an agent or the user, or has written the document.
// Everything it has is saved before it returns, so the client may go away at any moment.
func (in Intake) Stage(ctx context.Context, step api.StageStep, submit Submit) (api.Staging, error) {
	lock, err := proc.Lock(in.Home.Path("stage.lock"))
	if err != nil {
		return api.Staging{}, err
	}
	defer lock.Close()
	s := &stager{Intake: in, submit: submit, step: step}
	if err := s.open(ctx); err != nil {
		return api.Staging{}, err
	}
	if s.state.Written == digest(s.file.Data) {
		return s.state.report(api.Staging{Written: true}), nil
	}
	if err := s.state.answer(step.Answers); err != nil {
		return api.Staging{}, err
	}
	if err := s.save(ctx); err != nil {
		return api.Staging{}, err
	}
	next, err := s.advance(ctx)
	return s.state.report(next), cmp.Or(s.save(ctx), err)
}

func (s *stager) open(ctx context.Context) error {
	source, err := plan.Load(s.step.Path)
	if err != nil {
		return refusal(err)
	}
	if source.IsFolder {
		return api.Refuse("%s is a folder; name the document to stage", s.step.Path)
	}
	s.path, s.file = source.Path, source.Files[0]
	if s.text, s.again, err = plan.Stageable(s.file); err != nil {
		return refusal(err)
	}
	// Whatever is wrong with the document itself is said before anything is spent.
	if _, err := plan.Stage(s.file, nil, []plan.Draft{{Title: "Any task"}}); err != nil {
		return refusal(err)
	}
	if err := unix.Access(s.path, unix.W_OK); err != nil {
		return api.Refuse("cannot write %s (%w); make it writable, or stage a copy", s.path, err)
	}
	if s.state, err = store.Staging[interview](ctx, s.Store.Reader, s.path); err != nil {
		return err
	}
	now := digest(s.file.Data)
	finished := s.state.Written != "" && s.state.Read != now
	switch {
	case s.step.Again && s.state.Began != s.step.Token:
		s.state = interview{Began: s.step.Token}
	case s.state.Written == now:
	case s.again && (finished || s.state.Began == ""):
		return api.Refuse("%s has been staged; `eki tackle` takes it as it is, and `eki stage --again` proposes its tasks afresh and keeps its decisions", s.file.Name)
	case finished, s.state.Began == "":
		s.state = interview{Began: s.step.Token}
	}
	return nil
}

func (s *stager) save(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SaveStaging(ctx, s.path, s.state) })
}

func (s *stager) advance(ctx context.Context) (api.Staging, error) {
	if s.state.Run != 0 {
		if waitFor, err := s.collect(ctx); waitFor != 0 || err != nil {
			return api.Staging{Run: waitFor}, err
		}
	}
	if s.step.Auto {
		s.state.bet()
	}
	if question := s.state.open(); question != nil {
		return api.Staging{Question: question}, nil
	}
	if s.state.Current && s.state.Read == digest(s.file.Data) {
		staged, err := plan.Stage(s.file, s.state.decisions(), s.state.Drafts)
		if err == nil {
			return api.Staging{Written: true}, s.write(ctx, staged)
		}
		if err := s.state.reject(err); err != nil {
			return api.Staging{}, err
		}
	}
	return s.consult(ctx)
}

// collect takes the agent's answer, or gives the run that has yet to bring it.
func (s *stager) collect(ctx context.Context) (api.RunID, error) {
	run, err := s.Store.Run(ctx, s.state.Run)
	for err == nil && run.State == api.HandedOff {
		run, err = s.Store.Run(ctx, run.Next)
	}
	if err != nil || !run.State.Ended() {
		return run.ID, err
	}
	s.state.Run, s.state.Token = 0, ""
	var reply proposal
	switch {
	case run.State != api.Done && s.step.Begin:
		return 0, nil
	case run.State != api.Done:
		return 0, api.Refuse("run %s ended %s: %s\nYour answers are kept; `eki stage` tries again", run.ID, run.State, cmp.Or(run.Reason, "no answer"))
	}
	if err := json.Unmarshal([]byte(run.Answer), &reply); err != nil {
		return 0, s.state.reject(fmt.Errorf("the answer was not JSON of the shape asked for: %w", err))
	}
	s.state.take(reply)
	return 0, nil
}

// consult has an agent read the document. The token is saved first, so a crash cannot pay for that twice.
func (s *stager) consult(ctx context.Context) (api.Staging, error) {
	if s.state.Token == "" {
		s.state.Token, s.state.Read, s.state.Current = "stage-"+rand.Text(), digest(s.file.Data), false
		if err := s.save(ctx); err != nil {
			return api.Staging{}, err
		}
	}
	repo, _ := repoFor(s.step.Dir, s.path)
	receipt, err := s.submit(ctx, api.Submission{
		Dir: repo, Env: s.step.Env, Token: s.state.Token, To: s.step.To, Schema: assets.StageSchema,
		Text:  "Stage " + s.file.Name + ".\n\n" + assets.StagePrompt + s.state.brief(),
		Files: []api.File{{Name: s.file.Name, Text: s.text}},
	})
	s.state.Run = receipt.ID
	return api.Staging{Run: receipt.ID}, err
}

// write records what the document will be before replacing it, so that after a crash either version is recognised.
func (s *stager) write(ctx context.Context, staged []byte) error {
	if s.again {
		s.state.Backup = s.Home.Path("staged", time.Now().Format("20060102-150405.000-")+s.file.Name)
		if err := os.MkdirAll(filepath.Dir(s.state.Backup), 0o700); err != nil {
			return err
		}
		if err := renameio.WriteFile(s.state.Backup, s.file.Data, 0o600); err != nil {
			return err
		}
	}
	s.state.Written = digest(staged)
	if err := s.save(ctx); err != nil {
		return err
	}
	proc.KillPoint("stage")
	if err := renameio.WriteFile(s.path, staged, 0o644, renameio.WithExistingPermissions()); err != nil {
		return api.Refuse("cannot write %s: %w\nYour answers are kept; `eki stage` tries again", s.path, err)
	}
	return nil
}

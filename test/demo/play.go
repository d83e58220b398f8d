package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"syscall"

	"eki/backend/api"
)

const killGate = "kill"

func (s *stage) play() error {
	s.say("This is the real eki and the real Claude Code, in a scratch folder that is removed afterwards.\n" +
		"The model is scripted and served on loopback: no account is used, and the costs shown are not charged.")
	if !s.confined {
		s.say("No sandbox can start on this machine, so the scripted commands run without one.\n" +
			"With a real model, eki would refuse and say how to fix that.")
	}
	if err := s.fixTheTest(); err != nil {
		return err
	}
	return s.tackleThePlan()
}

func (s *stage) fixTheTest() error {
	s.say("1. A test fails. We ask for a fix, and kill eki while the agent is working on it.")
	if s.show("node test.js") == nil {
		return errors.New("the test should fail at first")
	}
	asked := make(chan error, 1)
	go func() { asked <- s.show(`eki ask "fix the failing test"`) }()
	select {
	case err := <-asked:
		return errors.Join(errors.New("the run ended before it could be killed"), err)
	case <-s.model.Gate(killGate).Reached():
	}
	if err := s.killEki(); err != nil {
		return err
	}
	if err := <-asked; err != nil {
		return err
	}
	turns := s.model.Turns()
	if first, last := turns[0].Session, turns[len(turns)-1].Session; first != last {
		return fmt.Errorf("session %s was not resumed; %s took over", first, last)
	}
	s.say("The same session went on where it was cut off, and the test passes.")
	return s.show("node test.js", "eki show 1", "git commit -qam 'Count each item'")
}

func (s *stage) killEki() error {
	var run api.Run
	var status api.Status
	if err := errors.Join(s.read("eki show 1 --json", &run), s.read("eki status --json", &status)); err != nil {
		return err
	}
	if run.WorkerPID <= 0 || status.EnginePID <= 0 {
		return errors.New("the run has no worker to kill")
	}
	s.say(fmt.Sprintf("kill -9 %d %d (the engine and the worker)", status.EnginePID, run.WorkerPID))
	return errors.Join(syscall.Kill(status.EnginePID, syscall.SIGKILL), syscall.Kill(run.WorkerPID, syscall.SIGKILL))
}

func (s *stage) read(line string, into any) error {
	out, err := s.command(line).Output()
	if err != nil {
		return fmt.Errorf("%s: %w", line, err)
	}
	return json.Unmarshal(out, into)
}

func (s *stage) tackleThePlan() error {
	s.say("2. A plan becomes one checked branch for each task. Two can start at once; the third builds on both.")
	err := s.show("cat plan.md", "eki tackle plan.md", "eki wait", "eki tasks", "eki show plan-03", "git log --graph --format='%s%d' --branches")
	if err == nil {
		s.say("Your checkout is as it was and nothing was pushed. From here, `eki review` and `eki promote` would take over.")
	}
	return err
}

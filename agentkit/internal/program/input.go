package program

import (
	"os"

	"golang.org/x/sync/errgroup"
)

// pipeRoom is what an empty pipe takes in one write on every system, so that a kill cannot leave half a prompt in it.
const pipeRoom = 16 << 10

// input is a tool's stdin. A tool takes far longer to start up than eki does to get ready,
// and does nothing without a prompt, so the two go on together.
type input struct {
	file   *os.File
	pipe   *os.File // the other end of file, unless that holds the prompt already
	prompt []byte
	steps  errgroup.Group
}

func openInput(folder Folder, launch Launch, ready func() error) (in *input, err error) {
	in = &input{prompt: launch.Stdin}
	for _, step := range append(launch.Before, ready) {
		if step != nil {
			in.steps.Go(step)
		}
	}
	if len(in.prompt) <= pipeRoom {
		in.file, in.pipe, err = os.Pipe()
		return in, err
	}
	if err := in.steps.Wait(); err != nil {
		return nil, err
	}
	if err := os.WriteFile(folder.Private("stdin"), in.prompt, 0o600); err != nil {
		return nil, err
	}
	in.file, err = os.Open(folder.Private("stdin"))
	return in, err
}

func (in *input) handOver() error {
	in.file.Close()
	if err := in.steps.Wait(); err != nil || in.pipe == nil {
		return err
	}
	_, _ = in.pipe.Write(in.prompt) // fails if the tool has exited, which its status explains
	return in.pipe.Close()
}

func (in *input) close() {
	_ = in.steps.Wait() // so that none outlasts the launch
	in.file.Close()
	in.pipe.Close()
}

// Command eki-worker carries out one attempt at a run, or keeps a model server. Users do not run it themselves.
package main

import (
	"errors"
	"fmt"
	"os"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/install"
	"eki/backend/serve"
	"eki/backend/worker"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "eki:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "--version":
		fmt.Println(api.Version)
		return nil
	case len(args) > 0 && args[0] == serve.KeeperCommand:
		return serve.Keep(args[1:])
	case len(args) != 2 || args[0] != worker.Command:
		return errors.New("eki-worker is started by the engine; see `eki --help`")
	}
	if err := install.SameVersion(os.Args[0], api.Version, args[1]); err != nil {
		return err
	}
	return worker.Work(config.Home(os.Getenv("EKI_HOME")))
}

// Command eki-engine is the engine. `eki engine` becomes it; users do not run it themselves.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/doctor"
	"eki/backend/install"
	"eki/backend/server"
	"eki/backend/supervisor"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "--version":
		fmt.Println(api.Version)
	case len(args) < 3:
		err = errors.New("eki-engine is started by eki; run `eki engine`")
	default:
		err = run(args[0], args[1], args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "eki:", err)
		os.Exit(1)
	}
}

func run(ekiVersion, eki, job string) error {
	if err := install.SameVersion(os.Args[0], api.Version, ekiVersion); err != nil {
		return err
	}
	home, err := config.FindHome()
	if err != nil {
		return err
	}
	own, err := supervisor.OpenPrograms(eki)
	if err != nil {
		return err
	}
	switch job {
	case install.PrintFormat:
		fmt.Println(server.Format())
		return nil
	case install.CheckLogins:
		var findings []api.Finding
		if err := json.NewDecoder(os.Stdin).Decode(&findings); err != nil {
			return err
		}
		doctor.RecheckLogins(findings, home, os.Environ())
		return json.NewEncoder(os.Stdout).Encode(findings)
	}
	if err = server.Run(context.Background(), home, own); job == install.ServeQuietly && errors.Is(err, server.ErrRunning) {
		return nil
	}
	return err
}

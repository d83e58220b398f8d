package launchd

import (
	"context"
	"os"
	"strconv"
)

type userUnit string

func systemctl(ctx context.Context, args ...string) (string, error) {
	return run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

func (u userUnit) load(ctx context.Context, changed bool) error {
	start := "start"
	if changed {
		start = "restart"
	}
	for _, step := range [][]string{{"daemon-reload"}, {"enable", string(u)}, {start, string(u)}} {
		if _, err := systemctl(ctx, step...); err != nil {
			return err
		}
	}
	return nil
}

func (u userUnit) unload(ctx context.Context) error {
	_, err := systemctl(ctx, "disable", "--now", string(u))
	return err
}

func (u userUnit) start(ctx context.Context) error {
	_, err := systemctl(ctx, "start", string(u))
	return err
}

func (u userUnit) status(ctx context.Context) (pid int, warning string, err error) {
	number, err := systemctl(ctx, "show", "--property=MainPID", "--value", string(u))
	if err != nil {
		return 0, "", err
	}
	if linger, _ := run(ctx, "loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger", "--value"); linger != "yes" {
		warning = "logging out interrupts running work until you log in again; `loginctl enable-linger` keeps it going"
	}
	pid, err = strconv.Atoi(number)
	return pid, warning, err
}

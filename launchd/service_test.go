package launchd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// standIn is the only launchctl, systemctl and loginctl on PATH. Each logs its arguments and then runs script.
type standIn struct {
	t   *testing.T
	dir string
}

func newStandIn(t *testing.T, script string) standIn {
	s := standIn{t, t.TempDir()}
	for _, name := range []string{"launchctl", "systemctl", "loginctl"} {
		text := "#!/bin/sh\ncd '" + s.dir + "'\necho \"$*\" >>calls\n" + script
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", s.dir)
	return s
}

// expect checks the first word of each call since the last check.
func (s standIn) expect(err error, want string) {
	s.t.Helper()
	log, _ := os.ReadFile(filepath.Join(s.dir, "calls"))
	os.Remove(filepath.Join(s.dir, "calls"))
	var verbs []string
	for call := range strings.Lines(string(log)) {
		verbs = append(verbs, strings.Fields(strings.TrimPrefix(call, "--user "))[0])
	}
	if got := strings.Join(verbs, " "); err != nil || got != want {
		s.t.Fatalf("got %q and error %v; want %q", got, err, want)
	}
}

func testAccount(t *testing.T, mac bool) account {
	user := t.TempDir()
	return account{mac: mac, env: []string{"HOME=" + user}, home: user + "/.eki", usual: user + "/.eki"}
}

// A job that was booted out stays busy for one more try.
const launchctl = `read state <state
case $1:$state in
bootstrap:leaving) echo gone >state; exit 5 ;;
bootstrap:*) echo loaded >state ;;
bootout:loaded) echo leaving >state ;;
bootout:*) exit 3 ;;
print:loaded) printf 'dev.eki.engine = {\n\tstate = running\n\tpid = 42\n}\n' ;;
kickstart:loaded | enable:*) ;;
*) exit 113 ;;
esac`

func TestTheLaunchAgentIsReloadedOnlyWhenItChanges(t *testing.T) {
	system, service, ctx := newStandIn(t, launchctl), engineOf(testAccount(t, true)), t.Context()
	system.expect(service.Install(ctx, Setup{Program: "/a/eki"}), "enable bootout bootstrap")
	system.expect(service.Install(ctx, Setup{Program: "/a/eki"}), "kickstart")
	system.expect(service.Install(ctx, Setup{Program: "/b/eki"}), "enable bootout bootstrap bootstrap")
	if status := service.Status(ctx); status.PID != 42 || !strings.HasSuffix(status.File, "/Library/LaunchAgents/dev.eki.engine.plist") {
		t.Errorf("status: %+v", status)
	}
	system.expect(service.Uninstall(ctx), "print bootout")
	system.expect(service.Uninstall(ctx), "")
	if service.Installed() {
		t.Error("still installed")
	}
}

func TestTheUnitIsRestartedOnlyWhenItChanges(t *testing.T) {
	system := newStandIn(t, `case $* in *MainPID*) echo 42 ;; *Linger*) echo no ;; esac`)
	service, ctx := engineOf(testAccount(t, false)), t.Context()
	system.expect(service.Install(ctx, Setup{Program: "/a/eki"}), "daemon-reload enable restart")
	system.expect(service.Install(ctx, Setup{Program: "/a/eki"}), "daemon-reload enable start")
	status := service.Status(ctx)
	if status.PID != 42 || !strings.Contains(status.Warning, "enable-linger") || !strings.HasSuffix(status.File, "/.config/systemd/user/eki.service") {
		t.Errorf("status: %+v", status)
	}
	system.expect(service.Uninstall(ctx), "show show-user disable")
	system.expect(service.Uninstall(ctx), "")
}

func TestAFailedInstallLeavesWhatWasThere(t *testing.T) {
	service, ctx := engineOf(testAccount(t, false)), t.Context()
	failing := "echo Failed to connect to bus >&2; exit 1"
	newStandIn(t, failing)
	if err := service.Install(ctx, Setup{Program: "/a/eki"}); err == nil || !strings.Contains(err.Error(), "connect to bus") || service.Installed() {
		t.Fatalf("error %v, installed %v", err, service.Installed())
	}
	newStandIn(t, "").expect(service.Install(ctx, Setup{Program: "/a/eki"}), "daemon-reload enable restart")
	earlier, _ := os.ReadFile(string(service.file))
	newStandIn(t, failing)
	if service.Install(ctx, Setup{Program: "/b/eki"}) == nil || !service.file.holds(earlier) {
		t.Error("the earlier unit is not back")
	}
}

func TestAValueThatCannotBeEscapedIsRefused(t *testing.T) {
	system, service := newStandIn(t, ""), engineOf(testAccount(t, false))
	if err := service.Install(t.Context(), Setup{Env: []string{"PATH=/bin\nExecStartPre=/evil"}}); err == nil || service.Installed() {
		t.Errorf("error %v, installed %v", err, service.Installed())
	}
	system.expect(nil, "")
}

func TestAnotherFolderHasItsOwnServiceAndLoginItem(t *testing.T) {
	for _, mac := range []bool{true, false} {
		usual := testAccount(t, mac)
		trial := usual
		trial.home = t.TempDir()
		item := itemOf(usual, "/a/eki-menu")
		if err := item.Install(); err != nil || !item.Installed() || itemOf(trial, "/a/eki-menu").Installed() {
			t.Errorf("login item: %v", err)
		}
		if err := item.Uninstall(); err != nil || item.Installed() || item.Uninstall() != nil {
			t.Errorf("login item stays: %v", err)
		}
		if engineOf(usual).file == engineOf(trial).file {
			t.Error("both folders have one service")
		}
	}
}

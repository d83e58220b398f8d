package drill

import (
	"flag"

	"eki/test/rig"
)

var underLaunchd = flag.Bool("launchd", false, "on a Mac, run each engine as a LaunchAgent of the real launchd")

// useLaunchd installs a service under a name of its own. Drills start with no engine, so that a client has launchd start it.
func useLaunchd(r *rig.Rig) {
	r.Link("launchctl", "/bin/launchctl")
	r.T.Cleanup(func() { r.Must("service", "uninstall") })
	r.Must("service", "install")
	if service := rig.JSON[struct{ PID int }](r, "service", "status"); service.PID != r.Status().EnginePID {
		r.T.Fatal("the engine is not launchd's")
	}
	r.Must("engine", "stop")
}

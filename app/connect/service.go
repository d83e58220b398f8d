package connect

import (
	"context"
	"net"
	"time"

	"eki/backend/config"
	"eki/launchd"
)

// servicePatience covers launchd's pause between two starts of a job.
const servicePatience = 5 * time.Second

// startService returns nil if no service is installed or it gives no engine. Starting one directly then either works or
// shows why not.
func startService(ctx context.Context, home config.Home) net.Conn {
	ctx, cancel := context.WithTimeout(ctx, servicePatience)
	defer cancel()
	if service := launchd.Engine(string(home)); !service.Installed() || service.Start(ctx) != nil {
		return nil
	}
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if conn, err := Dial(home); err == nil {
			return conn
		}
	}
	return nil
}

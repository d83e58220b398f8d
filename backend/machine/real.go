//go:build !drill

package machine

import "time"

func sensors(dir string) Reading { return realSensors(dir) }

func wallClock() time.Time { return time.Now().Round(0) }

func caffeinate() string { return systemCaffeinate }

//go:build drill

package machine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// In the drill's build, files in drill/ below eki's folder stand in for what a test cannot make happen.
func scripted(name string) string { return filepath.Join(os.Getenv("EKI_HOME"), "drill", name) }

// sensors takes the Reading in machine.json, if there is one.
func sensors(dir string) (reading Reading) {
	text, _ := os.ReadFile(scripted("machine.json"))
	if json.Unmarshal(text, &reading) != nil {
		return realSensors(dir)
	}
	return reading
}

// wallClock is ahead by the duration in the file "slept".
func wallClock() time.Time {
	text, _ := os.ReadFile(scripted("slept"))
	ahead, _ := time.ParseDuration(string(text))
	return time.Now().Round(0).Add(ahead)
}

func caffeinate() string {
	if _, err := os.Stat(scripted("caffeinate")); err != nil {
		return systemCaffeinate
	}
	return scripted("caffeinate")
}

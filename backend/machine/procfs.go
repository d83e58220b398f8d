package machine

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// Percent of the last ten seconds in which some task was stalled for memory.
const (
	highStall     = 10
	criticalStall = 40
)

// senseLinux reads /proc and /sys below root.
func senseLinux(root fs.FS) Reading {
	reading := Reading{Power: linuxPower(root)}
	var load, stall float64
	if _, err := fmt.Sscan(text(root, "proc/loadavg"), &load); err == nil {
		reading.Load = &load
	}
	if kilobytes, ok := figure(text(root, "proc/meminfo"), "MemAvailable:"); ok {
		reading.FreeMemory = new(kilobytes << 10)
	}
	if _, err := fmt.Sscanf(text(root, "proc/pressure/memory"), "some avg10=%f", &stall); err == nil {
		reading.Pressure = stallPressure(stall)
	}
	return reading
}

func stallPressure(percent float64) Pressure {
	switch {
	case percent >= criticalStall:
		return Critical
	case percent >= highStall:
		return High
	}
	return Normal
}

func linuxPower(root fs.FS) Power {
	const folder = "sys/class/power_supply"
	supplies, err := fs.ReadDir(root, folder)
	if err != nil {
		return Power{}
	}
	power := Power{Source: Mains}
	plugged, draining := false, false
	for _, supply := range supplies {
		field := func(name string) string { return text(root, path.Join(folder, supply.Name(), name)) }
		switch {
		case field("scope") == "Device": // a mouse or a headset
		case field("type") == "Battery":
			draining = draining || field("status") == "Discharging"
			if percent, err := strconv.Atoi(field("capacity")); err == nil && power.Percent == nil {
				power.Percent = &percent
			}
		default:
			plugged = plugged || field("online") == "1"
		}
	}
	if draining && !plugged {
		power.Source = Battery
	}
	return power
}

// text is empty for a file that cannot be read.
func text(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(data))
}

// figure reads the whole number that follows label in a report.
func figure(report, label string) (int64, bool) {
	_, rest, _ := strings.Cut(report, label)
	var n int64
	_, err := fmt.Sscanf(rest, "%d", &n)
	return n, err == nil
}

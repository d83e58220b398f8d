package gate

import (
	"fmt"

	"eki/backend/machine"
)

// gigabyte is the unit in which a Mac's memory is sold.
const gigabyte = 1 << 30

// Bytes converts a size from the config.
func Bytes(gb float64) int64 { return int64(min(gb, 1<<32) * gigabyte) }

func gigabytes(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/gigabyte) }

func describePower(power machine.Power) string {
	switch {
	case power.Source == machine.Battery && power.Percent != nil:
		return fmt.Sprintf("on battery %d%%", *power.Percent)
	case power.Source == machine.Battery:
		return "on battery"
	case power.Source == machine.Mains && power.Percent != nil:
		return fmt.Sprintf("on mains power, battery %d%%", *power.Percent)
	case power.Source == machine.Mains:
		return "on mains power"
	}
	return "power unknown"
}

func describeMemory(now machine.Reading) string {
	switch {
	case now.Pressure != "" && now.FreeMemory != nil:
		return fmt.Sprintf("memory pressure %s, %s free", now.Pressure, gigabytes(*now.FreeMemory))
	case now.Pressure != "":
		return "memory pressure " + string(now.Pressure)
	case now.FreeMemory != nil:
		return "memory " + gigabytes(*now.FreeMemory) + " free"
	}
	return "memory unknown"
}

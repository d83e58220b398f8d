// Package machine reads the sensors that say whether there is room for more work.
package machine

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// Pressure says how hard the system is working to find memory. Empty is unknown.
type Pressure string

// From best to worst.
const (
	Normal   Pressure = "normal"
	High     Pressure = "high"
	Critical Pressure = "critical"
)

// Source is where the machine's power comes from. Empty is unknown.
type Source string

// A machine without a battery is on Mains.
const (
	Mains   Source = "mains"
	Battery Source = "battery"
)

// Power is the state of the power supply.
type Power struct {
	Source  Source
	Percent *int // the battery's charge
}

// Reading is the machine at one moment. Nil or empty means that a sensor could not be read.
type Reading struct {
	At         time.Time
	Pressure   Pressure
	FreeMemory *int64   // bytes that can be had without swapping
	Load       *float64 // the one-minute average
	Cores      int
	Power      Power
	FreeDisk   *int64 // bytes
}

// Read reads every sensor, with the free space of the disk that holds dir. On macOS it runs two short commands.
func Read(dir string) Reading {
	reading := sensors(dir)
	reading.At = time.Now()
	return reading
}

func realSensors(dir string) Reading {
	reading := sense()
	reading.Cores, reading.FreeDisk = runtime.NumCPU(), FreeDisk(dir)
	return reading
}

// FreeDisk is the bytes free on the disk that holds dir, or nil if that is unknown.
func FreeDisk(dir string) *int64 {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return nil
	}
	return new(int64(disk.Bavail) * int64(disk.Bsize)) //nolint:unconvert // the types differ by system
}

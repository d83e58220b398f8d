package machine

import (
	"encoding/binary"
	"strconv"
	"strings"
)

// macAnswers is what macOS says when asked. A question that fails leaves its field zero.
type macAnswers struct {
	pressureLevel uint32 // sysctl kern.memorystatus_vm_pressure_level
	loadAverage   []byte // sysctl vm.loadavg
	vmStat        string // the output of vm_stat
	battery       string // the output of pmset -g batt
}

func (a macAnswers) reading() Reading {
	return Reading{
		Pressure:   map[uint32]Pressure{1: Normal, 2: High, 4: Critical}[a.pressureLevel],
		FreeMemory: macFreeMemory(a.vmStat),
		Load:       macLoad(a.loadAverage),
		Power:      macPower(a.battery),
	}
}

// macLoad decodes struct loadavg: three uint32 in fixed point, padding, and their scale.
func macLoad(raw []byte) *float64 {
	if len(raw) < 24 {
		return nil
	}
	scale := binary.LittleEndian.Uint64(raw[16:])
	if scale == 0 {
		return nil
	}
	return new(float64(binary.LittleEndian.Uint32(raw)) / float64(scale))
}

func macFreeMemory(vmStat string) *int64 {
	pageSize, known := figure(vmStat, "page size of")
	var pages int64
	for _, label := range []string{"Pages free:", "Pages inactive:", "Pages speculative:"} {
		n, ok := figure(vmStat, label)
		pages, known = pages+n, known && ok
	}
	if !known {
		return nil
	}
	return new(pages * pageSize)
}

func macPower(report string) Power {
	var power Power
	switch source, _, _ := strings.Cut(report, "\n"); {
	case strings.Contains(source, "'AC Power'"):
		power.Source = Mains
	case strings.Contains(source, "'Battery Power'"), strings.Contains(source, "'UPS Power'"):
		power.Source = Battery
	}
	if before, _, found := strings.Cut(report, "%;"); found {
		if percent, err := strconv.Atoi(before[strings.LastIndexAny(before, " \t")+1:]); err == nil {
			power.Percent = &percent
		}
	}
	return power
}

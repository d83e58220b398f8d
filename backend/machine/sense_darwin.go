package machine

import (
	"context"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

const (
	commandTimeout   = 2 * time.Second
	systemCaffeinate = "/usr/bin/caffeinate"
)

func sense() Reading {
	answers := macAnswers{vmStat: output("/usr/bin/vm_stat"), battery: output("/usr/bin/pmset", "-g", "batt")}
	answers.pressureLevel, _ = unix.SysctlUint32("kern.memorystatus_vm_pressure_level")
	answers.loadAverage, _ = unix.SysctlRaw("vm.loadavg")
	return answers.reading()
}

func output(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	out, _ := exec.CommandContext(ctx, program, args...).Output()
	return string(out)
}

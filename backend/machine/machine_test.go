package machine

import (
	"encoding/binary"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func files(contents map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, content := range contents {
		root[name] = &fstest.MapFile{Data: []byte(content + "\n")}
	}
	return root
}

func TestLinuxSensors(t *testing.T) {
	got := senseLinux(files(map[string]string{
		"proc/loadavg":         "2.50 1.00 0.50 2/300 999",
		"proc/meminfo":         "MemTotal:  8000 kB\nMemFree:  100 kB\nMemAvailable:    2048 kB",
		"proc/pressure/memory": "some avg10=12.50 avg60=1.00 avg300=0.00 total=1\nfull avg10=0.00 avg60=0.00 avg300=0.00 total=0",
	}))
	if want := (Reading{Pressure: High, FreeMemory: new(int64(2 << 20)), Load: new(2.5)}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	broken := senseLinux(files(map[string]string{"proc/loadavg": "?", "proc/meminfo": "12 kB", "proc/pressure/memory": ""}))
	if broken != (Reading{}) {
		t.Errorf("unreadable sensors gave %+v", broken)
	}
}

func TestLinuxPower(t *testing.T) {
	const at = "sys/class/power_supply/"
	laptop := func(status, online string) map[string]string {
		return map[string]string{
			at + "BAT0/type": "Battery", at + "BAT0/status": status, at + "BAT0/capacity": "54",
			at + "AC/type": "Mains", at + "AC/online": online,
		}
	}
	mouse := map[string]string{at + "hid/type": "Battery", at + "hid/scope": "Device", at + "hid/status": "Discharging", at + "hid/capacity": "9"}
	for name, c := range map[string]struct {
		files map[string]string
		want  Power
	}{
		"unplugged":              {laptop("Discharging", "0"), Power{Battery, new(54)}},
		"charging":               {laptop("Charging", "1"), Power{Mains, new(54)}},
		"down to a charge limit": {laptop("Discharging", "1"), Power{Mains, new(54)}},
		"a desktop with a mouse": {mouse, Power{Source: Mains}},
	} {
		if got := linuxPower(files(c.files)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestMacSensors(t *testing.T) {
	load, _ := binary.Append(nil, binary.LittleEndian, []uint32{5120, 1, 1, 0, 2048, 0})
	got := macAnswers{
		pressureLevel: 4,
		loadAverage:   load,
		vmStat: "Mach Virtual Memory Statistics: (page size of 16384 bytes)\nPages free:      10.\nPages active:    999.\n" +
			"Pages inactive:   50.\nPages speculative:   4.\nPages wired down:   999.\n",
		battery: "Now drawing from 'Battery Power'\n -InternalBattery-0 (id=1234567)\t54%; discharging; 3:45 remaining present: true\n",
	}.reading()
	want := Reading{Pressure: Critical, FreeMemory: new(int64(1 << 20)), Load: new(2.5), Power: Power{Battery, new(54)}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if desktop := macPower("Now drawing from 'AC Power'\n"); desktop != (Power{Source: Mains}) {
		t.Errorf("a Mac without a battery gave %+v", desktop)
	}
	if silent := (macAnswers{loadAverage: make([]byte, 24), vmStat: "Pages free: 1."}).reading(); silent != (Reading{}) {
		t.Errorf("unreadable sensors gave %+v", silent)
	}
}

func TestThisMachineCanBeRead(t *testing.T) {
	now := Read(t.TempDir())
	if now.Cores < 1 || now.Load == nil || now.FreeMemory == nil || *now.FreeMemory <= 0 || now.FreeDisk == nil || *now.FreeDisk <= 0 {
		t.Errorf("got %+v", now)
	}
	if free := Read(t.TempDir() + "/absent").FreeDisk; free != nil {
		t.Errorf("a missing folder has %d bytes free", *free)
	}
}

// Time limits, and SleptSince, rest on Go's clock standing still while a Mac sleeps. Go does not promise that.
func TestGosClockStopsWhileAMacSleeps(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(strings.TrimSpace(string(root)) + "/src/runtime/sys_darwin_arm64.s")
	_, clock, _ := strings.Cut(string(source), "nanotime_trampoline(SB)")
	if clock, _, _ = strings.Cut(clock, "TEXT"); !strings.Contains(clock, "mach_absolute_time") {
		t.Errorf("the runtime no longer reads mach_absolute_time (%v):%s", err, clock)
	}
}

package darwin

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

const root = "../.."

var everything = sync.OnceValues(func() (*checker, error) { return checkAll(root, "./...") })

func checked(t *testing.T) *checker {
	t.Helper()
	c, err := everything()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// It stands in for cross-compiling eki too, which would build every dependency a second time.
func TestEverythingTypeChecksForTheMac(t *testing.T) {
	c := checked(t)
	for pkg, file := range map[string]string{"eki/app/mac": "window.go", "eki/backend/proc": "process_darwin.go"} {
		if !slices.Contains(c.listed[pkg].GoFiles, file) {
			t.Fatalf("%s/%s is not part of the darwin build", pkg, file)
		}
	}
	for _, fault := range c.faults {
		t.Error(fault)
	}
}

const plantedFile = `package mac

import (
	"fyne.io/systray"
	"github.com/progrium/darwinkit/macos/appkit"
	"github.com/progrium/darwinkit/objc"
	"golang.design/x/hotkey"
)

var _, _, _ = systray.Quit, objc.Sel, hotkey.New

func planted(panel appkit.Panel, delegate *appkit.ApplicationDelegate) { %s }
`

func TestAPlantedWrongCallIsCaught(t *testing.T) {
	c := checked(t)
	for call, want := range map[string]string{
		`panel.SetTitle("right")`:                            "",
		`panel.SetTitle(42)`:                                 "cannot use 42",
		`panel.SetHeadline("")`:                              "SetHeadline undefined",
		`systray.SetTitle(3)`:                                "cannot use 3",
		`_ = hotkey.ModAlt`:                                  "undefined: hotkey.ModAlt",
		`delegate.SetApplicationOpenURLs(func([]string) {})`: "cannot use",
		`yes(panel, objc.Sel("isVisibel"))`:                  "unknown selector",
		`_ = panel.IsVisible()`:                              "corrupts memory",
		`_ = panel.ChildWindows()`:                           "corrupts memory",
		`_ = objc.Call[bool](panel, objc.Sel("isVisible"))`:  "corrupts memory",
	} {
		_, faults, err := c.check(c.listed["eki/app/mac"], fmt.Sprintf(plantedFile, call))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(faults, "\n"); !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

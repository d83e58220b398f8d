//go:build contract

package launchd

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const awkward = `it's "a" <b> & $HOME 100%h \n=é;`

// writeAwkward writes a template, for a program that exists, under a name that needs every escape.
func writeAwkward(t *testing.T, template string) (file string, j job) {
	dir := filepath.Join(t.TempDir(), awkward)
	j = job{Label: "dev.eki.engine", Program: dir + "/eki", Home: dir, Log: dir + "/log", Env: map[string]string{"PATH": dir + ":/bin"}}
	content, err := j.fill(template)
	file = filepath.Join(t.TempDir(), template)
	if err == nil {
		err = definition(file).write(content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, j
}

func readPlist(t *testing.T, file string) (plist map[string]any) {
	const toJSON = "import json, plistlib, sys; json.dump(plistlib.load(open(sys.argv[1], 'rb')), sys.stdout)"
	output, err := exec.Command("python3", "-c", toJSON, file).CombinedOutput()
	if err != nil || json.Unmarshal(output, &plist) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return plist
}

func TestPlistsReadBackAsWritten(t *testing.T) {
	file, j := writeAwkward(t, "engine.plist")
	plist := readPlist(t, file)
	for key, want := range map[string]any{
		"ProgramArguments":     []any{j.Program, "engine", "--quiet"},
		"EnvironmentVariables": map[string]any{"PATH": j.Env["PATH"]},
		"StandardErrorPath":    j.Log,
		"AbandonProcessGroup":  true,
		"ProcessType":          "Interactive",
		"KeepAlive":            map[string]any{"SuccessfulExit": false},
	} {
		if !reflect.DeepEqual(plist[key], want) {
			t.Errorf("%s is %v, not %v", key, plist[key], want)
		}
	}
	file, j = writeAwkward(t, "menu.plist")
	if got := readPlist(t, file)["Program"]; got != j.Program {
		t.Errorf("the menu's program is %v", got)
	}
}

// verify runs no manager. It exits 0 on most faults, so only its output counts.
func verify(t *testing.T, file, level string) string {
	cmd := exec.Command("systemd-analyze", "--user", "--man=no", "verify", file)
	cmd.Env = []string{"HOME=" + t.TempDir(), "XDG_RUNTIME_DIR=" + t.TempDir(), "SYSTEMD_LOG_LEVEL=" + level}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestSystemdReadsTheUnitAsWritten(t *testing.T) {
	file, j := writeAwkward(t, "engine.service")
	if faults := verify(t, file, "info"); faults != "" {
		t.Error(faults)
	}
	parsed := verify(t, file, "debug")
	// It prints the command quoted for a shell, with $$ as yet unexpanded.
	program := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$\$`).Replace(j.Program)
	for _, want := range []string{"KillMode: process", "Restart: on-failure", "Environment: PATH=" + j.Env["PATH"], `"` + program + `"`} {
		if !strings.Contains(parsed, want) {
			t.Errorf("systemd did not read %s", want)
		}
	}
	unit, _ := os.ReadFile(file)
	if err := definition(file).write([]byte(strings.Replace(string(unit), "=process", "=nonsense", 1))); err != nil || verify(t, file, "info") == "" {
		t.Errorf("a planted fault passes (%v)", err)
	}
}

package darwin

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"eki/app/menu"
)

func output(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = root, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return out
}

// macRecipe is what `make app` would run on a Mac.
func macRecipe(t *testing.T, variables ...string) string {
	return string(output(t, "make", append([]string{"--dry-run", "app", "SYSTEM=Darwin"}, variables...)...))
}

// menuBuild is the build information that a recipe gives eki-menu.
func menuBuild(recipe string) *debug.BuildInfo {
	var build debug.BuildInfo
	for command := range strings.Lines(recipe) {
		for word := range strings.FieldsSeq(command) {
			if value, found := strings.CutPrefix(word, "-gcflags="); found && strings.Contains(command, "./app/cmd/eki-menu") {
				build.Settings = append(build.Settings, debug.BuildSetting{Key: "-gcflags", Value: value})
			}
		}
	}
	return &build
}

func TestMakeAppPassesDarwinkitsFlag(t *testing.T) {
	if err := menu.CheckMacBuild(menuBuild(macRecipe(t))); err != nil {
		t.Error(err)
	}
	for _, wrong := range []string{"", "-gcflags=-d=variablemakethreshold=0", "-gcflags=all=-d=variablemakethreshold=08"} {
		if menu.CheckMacBuild(menuBuild(macRecipe(t, "DARWINKIT_FLAG="+wrong))) == nil {
			t.Errorf("a build with %q would be let through", wrong)
		}
	}
}

// The flag is a debugging aid, which any release of Go may drop or change.
func TestTheFlagStillKeepsSlicesOffTheStack(t *testing.T) {
	source := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(source, []byte("package p\nfunc F(n, i int) *int { s := make([]*int, n); return s[i] }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	flag := strings.TrimPrefix(menuBuild(macRecipe(t)).Settings[0].Value, "all=")
	usesStack := func(flags ...string) bool {
		assembly := output(t, "go", slices.Concat([]string{"tool", "compile", "-S", "-o", source + ".o"}, flags, []string{source})...)
		return bytes.Contains(assembly, []byte("autotmp"))
	}
	if without, with := usesStack(), usesStack(flag); !without || with {
		t.Errorf("the slice is on the stack: %t without the flag, %t with it", without, with)
	}
}

type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// flatten gives each value of a property list under its path, joining the values of an array with spaces.
func flatten(t *testing.T, e element, path string, values map[string]string) {
	switch kind := e.XMLName.Local; kind {
	case "plist", "array":
		for _, child := range e.Children {
			flatten(t, child, path, values)
		}
	case "dict":
		for i := 0; i < len(e.Children); i += 2 {
			if e.Children[i].XMLName.Local != "key" || i+1 == len(e.Children) {
				t.Fatalf("%s: keys and values do not alternate", path)
			}
			flatten(t, e.Children[i+1], path+"/"+e.Children[i].Text, values)
		}
	case "true", "false":
		values[path] = kind
	case "string":
		values[path] = strings.TrimSpace(values[path] + " " + e.Text)
	default:
		t.Fatalf("%s: unknown element %s", path, kind)
	}
}

func TestInfoPlistAgreesWithTheBundle(t *testing.T) {
	recipe := macRecipe(t, "VERSION=v1.2.3-4-gabc")
	_, fill, _ := strings.Cut(recipe, "\nsed ")
	fill, _, _ = strings.Cut(fill, ">")
	var plist element
	if err := xml.Unmarshal(output(t, "sh", "-c", "sed "+fill), &plist); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	flatten(t, plist, "", values)
	for path, want := range map[string]string{
		"/CFBundleIdentifier": "dev.eki.menu", "/CFBundleExecutable": "eki-menu", "/CFBundlePackageType": "APPL",
		"/CFBundleShortVersionString": "1.2.3", "/LSUIElement": "true",
		"/CFBundleDocumentTypes/CFBundleTypeExtensions": "diff patch",
		"/CFBundleDocumentTypes/CFBundleTypeRole":       "Viewer",
		"/CFBundleDocumentTypes/LSHandlerRank":          "Alternate",
	} {
		if values[path] != want {
			t.Errorf("%s is %q, want %q", path, values[path], want)
		}
	}
	if icon := "/Contents/Resources/" + values["/CFBundleIconFile"] + "\n"; !strings.Contains(recipe, icon) {
		t.Errorf("nothing writes %s", icon)
	}
}

func TestTheIconFileHoldsEachSizeUnderItsTag(t *testing.T) {
	file := output(t, "go", "run", "./packaging/icns")
	if string(file[:4]) != "icns" || int(binary.BigEndian.Uint32(file[4:])) != len(file) {
		t.Fatalf("header %q for %d bytes", file[:8], len(file))
	}
	sizes := map[string]int{"ic11": 32, "ic12": 64, "ic07": 128, "ic08": 256, "ic09": 512, "ic10": 1024}
	for rest := file[8:]; len(rest) > 0; {
		tag, length := string(rest[:4]), binary.BigEndian.Uint32(rest[4:])
		if image, err := png.DecodeConfig(bytes.NewReader(rest[8:length])); err != nil || image.Width != sizes[tag] {
			t.Errorf("%s: %d pixels, %v", tag, image.Width, err)
		}
		delete(sizes, tag)
		rest = rest[length:]
	}
	if len(sizes) > 0 {
		t.Errorf("missing: %v", sizes)
	}
}

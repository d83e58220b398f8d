package launchd

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"github.com/google/renameio/v2"
)

//go:embed templates
var templates embed.FS

// account is the user whose services these are.
type account struct {
	mac  bool
	env  []string
	home string // eki's folder
	// usual is where that folder is by default. It does not follow HOME, since a service's name is shared by all that a user runs.
	usual string
}

func currentAccount(home string) account {
	a := account{mac: runtime.GOOS == "darwin", env: os.Environ(), home: home}
	if current, err := user.Current(); err == nil {
		a.usual, _ = filepath.EvalSymlinks(filepath.Join(current.HomeDir, ".eki"))
	}
	return a
}

func (a account) getenv(name string) (value string) {
	for _, entry := range a.env {
		if rest, found := strings.CutPrefix(entry, name+"="); found {
			value = rest
		}
	}
	return value
}

// suffix gives each eki folder but the usual one a service of its own, so that a trial never replaces the real one.
func (a account) suffix() string {
	if a.home == a.usual {
		return ""
	}
	return fmt.Sprintf("-%.4x", sha256.Sum256([]byte(a.home)))
}

func (a account) agentFile(label string) definition {
	return definition(filepath.Join(a.getenv("HOME"), "Library", "LaunchAgents", label+".plist"))
}

func (a account) configFile(folder, name string) definition {
	config := a.getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(a.getenv("HOME"), ".config")
	}
	return definition(filepath.Join(config, folder, name))
}

// definition is the path of a file that tells the system what to start.
type definition string

func (d definition) exists() bool {
	_, err := os.Stat(string(d))
	return err == nil
}

func (d definition) holds(content []byte) bool {
	current, err := os.ReadFile(string(d))
	return err == nil && bytes.Equal(current, content)
}

func (d definition) write(content []byte) error {
	if !filepath.IsAbs(string(d)) {
		return errors.New("HOME is not set; set it to your home folder")
	}
	if err := os.MkdirAll(filepath.Dir(string(d)), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(string(d), content, 0o644)
}

func (d definition) remove() error {
	if err := os.Remove(string(d)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// job is what a template is filled with.
type job struct {
	Label, Program, Home, Log string
	Env                       map[string]string
}

func (j job) fill(name string) ([]byte, error) {
	values := []string{j.Program, j.Home}
	for _, value := range j.Env {
		values = append(values, value)
	}
	for _, value := range values {
		if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, fmt.Errorf("a service file cannot hold %q, which has a control character or is not UTF-8; rename or unset it", value)
		}
	}
	layout := template.Must(template.New(name).Funcs(template.FuncMap{
		"xml":      escapeXML,
		"setting":  quoter(`\`, `\\`, `"`, `\"`, "%", "%%"),
		"argument": quoter(`\`, `\\`, `"`, `\"`, "%", "%%", "$", "$$"),
		// A desktop entry is unescaped twice: as a string, and then as a command line.
		"desktop": quoter(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%"),
	}).ParseFS(templates, "templates/"+name))
	var content bytes.Buffer
	err := layout.Execute(&content, j)
	return content.Bytes(), err
}

func escapeXML(text string) (string, error) {
	var escaped strings.Builder
	err := xml.EscapeText(&escaped, []byte(text))
	return escaped.String(), err
}

func quoter(escapes ...string) func(string) string {
	return func(text string) string { return `"` + strings.NewReplacer(escapes...).Replace(text) + `"` }
}

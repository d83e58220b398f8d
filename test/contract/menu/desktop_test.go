//go:build contract && linux

// Package menu tests the real eki-menu against a real engine, on a D-Bus and an X server of its own.
package menu

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"eki/test/rig"
)

var menuBinary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(rig.Checkout(), "bin", "test", "menu", "eki-menu")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "eki/app/cmd/eki-menu")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build eki-menu: %w\n%s", err, output)
	}
	return path, nil
})

// desktop is a user's session. Its xdg-open only writes down what it is given.
type desktop struct {
	*rig.Rig
	bus  *dbus.Conn
	menu *rig.Process
}

const busConfig = `<busconfig><type>session</type><listen>unix:path=%s/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

func newDesktop(t testing.TB) *desktop {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	d := &desktop{Rig: rig.New(t)}
	d.Config("[[route.rule]]\nmatch = '^fix'\nkind = 'code'\n[[route.rule]]\nmatch = '.'\nkind = 'chat'")
	d.Link("eki-menu", rig.Value(t)(menuBinary()))
	d.Write(d.Bin+"/xdg-open", "#!/bin/sh\nprintf %s \"$1\" >"+d.Root+"/opened\n")
	d.Write(d.Root+"/bus.conf", fmt.Sprintf(busConfig, d.Root))
	address := d.serve("dbus-daemon", "--config-file="+d.Root+"/bus.conf", "--nofork", "--print-address")
	d.Env = append(d.Env, "DBUS_SESSION_BUS_ADDRESS="+address, "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local")
	var err error
	d.bus, err = dbus.Connect(address)
	d.Check(err)
	t.Cleanup(func() { d.bus.Close() })
	return d
}

// serve starts a server and returns the line in which it says where it is.
func (d *desktop) serve(name string, args ...string) string {
	server := d.Command(name, args...)
	output, err := server.StdoutPipe()
	d.Check(err)
	d.Check(server.Start())
	d.T.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	return strings.TrimSpace(rig.Value(d.T)(bufio.NewReader(output).ReadString('\n')))
}

func (d *desktop) startMenu(env ...string) {
	cmd := d.Command("eki-menu")
	cmd.Env = append(cmd.Env, env...)
	menu := d.Launch(cmd)
	d.menu = menu
	d.T.Cleanup(func() {
		if d.T.Failed() {
			d.T.Logf("the menu:\n%s\nit printed:\n%s", d.layout().outline(""), menu.Output())
		}
		_ = menu.Process.Signal(syscall.SIGTERM)
		menu.Finish()
	})
	d.Await("the menu to connect", func() bool {
		title := d.property("Title")
		return title != nil && title != "" && title != "Engine unreachable"
	})
}

// opened waits for the desktop to be asked to open something, and returns its path.
func (d *desktop) opened() string {
	d.T.Helper()
	defer os.Remove(d.Root + "/opened")
	return d.AwaitFile(d.Root + "/opened")
}

func (d *desktop) object(path dbus.ObjectPath) dbus.BusObject {
	return d.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", d.menu.Process.Pid), path)
}

func (d *desktop) property(name string) any {
	value, _ := d.object("/StatusNotifierItem").GetProperty("org.kde.StatusNotifierItem." + name)
	return value.Value()
}

func (d *desktop) seeTitle(title string) {
	d.T.Helper()
	d.Await("the title "+title, func() bool { return d.property("Title") == title })
}

// node is an item of a com.canonical.dbusmenu.
type node struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (d *desktop) layout() (root node) {
	var revision uint32
	_ = d.object("/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root)
	return root
}

func (n node) label() string {
	label, _ := n.Properties["label"].Value().(string)
	return label
}

func (n node) visible() (children []node) {
	for _, variant := range n.Children {
		var child node
		if dbus.Store([]any{variant.Value()}, &child) == nil && child.Properties["visible"].Value() != false {
			children = append(children, child)
		}
	}
	return children
}

func (n node) outline(indent string) (text string) {
	for _, child := range n.visible() {
		text += indent + child.label() + "\n" + child.outline(indent+"  ")
	}
	return text
}

// find follows a path on which each label starts as given.
func (n node) find(path ...string) (node, bool) {
	if len(path) == 0 {
		return n, true
	}
	for _, child := range n.visible() {
		if strings.HasPrefix(child.label(), path[0]) {
			return child.find(path[1:]...)
		}
	}
	return node{}, false
}

func (d *desktop) see(path ...string) (item node) {
	d.T.Helper()
	d.Await(fmt.Sprintf("the item %q", path), func() (found bool) {
		item, found = d.layout().find(path...)
		return found
	})
	return item
}

func (d *desktop) send(item node, event string) {
	d.T.Helper()
	d.Check(d.object("/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event", 0, item.ID, event, dbus.MakeVariant(""), uint32(0)).Err)
}

func (d *desktop) click(path ...string) {
	d.T.Helper()
	item := d.see(path...)
	if item.Properties["enabled"].Value() != true {
		d.T.Fatalf("%q is disabled", path)
	}
	d.send(item, "clicked")
}

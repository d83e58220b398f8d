package menu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"eki/app/menu/quickask"
	"eki/app/web"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/proc"
	"eki/launchd"
)

// A flood of changes is drawn no more often than this.
const drawInterval = 25 * time.Millisecond

// App is one running menu.
type App struct {
	home    config.Home
	desktop Desktop
	tray    Tray
	engine  *engine
	caller  api.Caller
	login   launchd.Item
	panel   *quickask.Panel
	stale   chan struct{} // asks for a redraw
	probe   atomic.Bool

	boardMu sync.Mutex
	board   *web.Board // nil until asked for, so that no port is open

	// Only the goroutine that draws uses these.
	settings config.Source
	layout   *layout
	news     news
	state    state
	hotkey   *string // the setting last applied
}

// New prepares the menu of the user's eki folder, first adopting their shell's environment, which may name that folder.
func New(ctx context.Context, desktop Desktop, tray Tray) (*App, error) {
	shellFault := adoptShellEnv(ctx)
	home, err := config.FindHome()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	self = lastingPath(self)
	engine := newEngine(home, filepath.Dir(self))
	a := &App{
		home: home, desktop: desktop, tray: tray, engine: engine,
		caller: api.Caller{Env: os.Environ()}, login: launchd.LoginItem(self, string(home)), stale: make(chan struct{}, 1),
		settings: config.Source{Home: home}, layout: newLayout(), state: state{shellFault: shellFault},
	}
	a.panel = quickask.New(ctx, engine.starting, a.caller.Env, func(p *quickask.Panel) quickask.View { return desktop.NewView(ctx, p) })
	return a, nil
}

// lastingPath swaps Homebrew's folder for one version, which an upgrade deletes, for its link to the present one.
func lastingPath(program string) string {
	prefix, versioned, _ := strings.Cut(program, "/Cellar/eki/")
	if _, rest, found := strings.Cut(versioned, "/"); found {
		return filepath.Join(prefix, "opt/eki", rest)
	}
	return program
}

// Run shows the menu until Quit is clicked or ctx ends. The engine and its runs go on.
func (a *App) Run(ctx context.Context) error {
	lock, err := proc.TryLock(a.home.Path("menu.lock"))
	if errors.Is(err, proc.ErrLocked) {
		return fmt.Errorf("the menu for %s is already running; look for its icon, and quit it there", a.home)
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	ready := func() {
		context.AfterFunc(ctx, a.desktop.Quit)
		a.tray.Start(func(action Action) { go a.click(ctx, action) }, a.opened)
		a.state.unreachable = "Connecting…"
		a.draw()
		go a.keepDrawing(ctx)
		go a.engine.watch(ctx, a.redraw)
	}
	a.desktop.Run(ready, func(path string) { go func() { Alert(ctx, OpenFile(ctx, a.home, path)) }() })
	return nil
}

func (a *App) redraw() {
	select {
	case a.stale <- struct{}{}:
	default:
	}
}

// opened is the one moment at which the menu has the providers probed, which may start agents.
func (a *App) opened() {
	a.probe.Store(true)
	a.redraw()
}

func (a *App) keepDrawing(ctx context.Context) {
	for last := (time.Time{}); ; {
		select {
		case <-ctx.Done():
			return
		case <-a.stale:
		}
		time.Sleep(drawInterval - time.Since(last))
		last = time.Now()
		a.refresh(ctx)
		a.draw()
	}
}

func (a *App) refresh(ctx context.Context) {
	settings := a.applySettings()
	overview, err := a.engine.overview(ctx, api.Glance{Env: a.caller.Env, Probe: a.probe.Swap(false)})
	if err != nil {
		a.state.Overview, a.state.unreachable = api.Overview{}, sentence(err.Error())
		return
	}
	overview.Problem = strings.ReplaceAll(overview.Problem, a.home.ConfigFile(), "config.toml") // leaves room for the cause
	a.state.Overview, a.state.unreachable = overview, ""
	a.panel.OfferFolders(overview.Folders)
	if text := a.news.since(overview); text != "" && settings.Notify {
		go notify(ctx, text)
	}
}

func (a *App) draw() {
	a.state.atLogin = a.login.Installed()
	menu, complete := a.layout.build(a.state, time.Now())
	a.tray.Draw(menu)
	if !complete {
		time.AfterFunc(rest, a.redraw)
	}
}

// applySettings leaves a broken config to the engine, whose complaint is in the menu.
func (a *App) applySettings() config.Config {
	settings, err := a.settings.Current()
	if err != nil {
		settings.Hotkey = *cmp.Or(a.hotkey, new(config.Default().Hotkey))
	}
	if a.hotkey == nil || *a.hotkey != settings.Hotkey {
		a.hotkey, a.state.hotkeyFault = &settings.Hotkey, ""
		if a.state.hotkey, err = a.setHotkey(settings.Hotkey); err != nil {
			a.state.hotkeyFault = "No hotkey: " + err.Error()
		}
	}
	return settings
}

// setHotkey returns no label where the desktop has no global keys.
func (a *App) setHotkey(setting string) (label string, err error) {
	key, err := parseHotkey(setting)
	switch failure := a.desktop.SetHotkey(key, a.panel.Open); {
	case errors.Is(failure, errors.ErrUnsupported):
		return "", nil
	case failure != nil:
		err = fmt.Errorf("%s is taken or refused (%w)", key.Label, failure)
	case err == nil:
		return key.Label, nil
	}
	return "", fmt.Errorf("%w; set another as hotkey in %s", err, a.home.ConfigFile())
}

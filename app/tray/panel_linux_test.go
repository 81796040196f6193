package tray_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
)

// panel stands for the desktop on a private bus: it reads and clicks the menu as a real panel does.
type panel struct {
	*session
	daemon, app *process
	bus         *dbus.Conn

	mu sync.Mutex
	// heard are the calls that the desktop's services got.
	heard []string
	// choice is what the user picks in the file chooser; with none, they cancel.
	choice string
}

// startBus starts a bus that can activate no service of this machine.
func (s *session) startBus() *panel {
	s.needs("dbus-daemon")
	config := s.write(".bus.conf", `<busconfig><type>session</type><listen>`+s.busAddress+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	p := &panel{session: s, daemon: s.start("dbus-daemon", "--nofork", "--config-file", config)}
	s.await("the bus", func() bool {
		var err error
		p.bus, err = dbus.Connect(s.busAddress)
		return err == nil
	})
	s.Cleanup(func() { p.bus.Close() })
	return p
}

// startDesktop starts a bus, the desktop's services and the app, with those pages open.
func (s *session) startDesktop(pages ...string) *panel {
	p := s.startBus()
	p.offerTray()
	p.offerServices()
	for i, name := range pages {
		pages[i] = s.page(name)
	}
	p.app = s.start(s.program, pages...)
	p.awaitCall("icon /StatusNotifierItem")
	s.await("a tab for each page", func() bool { return len(strings.Fields(s.read(".visited"))) == len(pages) })
	s.write(".visited", "")
	return p
}

func (p *panel) offer(name string, path dbus.ObjectPath, iface string, methods map[string]any) {
	p.must(p.bus.ExportMethodTable(methods, path, iface))
	_, err := p.bus.RequestName(name, 0)
	p.must(err)
}

func (p *panel) offerTray() {
	const name = "org.kde.StatusNotifierWatcher"
	p.offer(name, "/StatusNotifierWatcher", name, map[string]any{
		"RegisterStatusNotifierItem": func(item string) *dbus.Error { return p.hear("icon %s", item) },
	})
}

func (p *panel) offerServices() {
	const notifications, files = "org.freedesktop.Notifications", "org.freedesktop.FileManager1"
	p.offer(notifications, "/org/freedesktop/Notifications", notifications, map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body", "body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			return 1, p.hear("notify %s | %s", title, body)
		},
	})
	p.offer(files, "/org/freedesktop/FileManager1", files, map[string]any{
		"ShowItems": func(uris []string, _ string) *dbus.Error { return p.hear("show %s", uris[0]) },
	})
	p.offer("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", "org.freedesktop.portal.FileChooser", map[string]any{
		"OpenFile": func(_, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
			const request = "/org/freedesktop/portal/desktop/request/1"
			p.mu.Lock()
			code, results := uint32(1), map[string]any{}
			if p.choice != "" {
				code, results["uris"] = 0, []string{(&url.URL{Scheme: "file", Path: p.choice}).String()}
			}
			p.mu.Unlock()
			if err := p.bus.Emit(request, "org.freedesktop.portal.Request.Response", code, results); err != nil {
				return "/", dbus.MakeFailedError(err)
			}
			return request, p.hear("choose folder=%t", options["directory"].Value() == true)
		},
	})
}

func (p *panel) willChoose(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.choice = path
}

func (p *panel) hear(format string, args ...any) *dbus.Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heard = append(p.heard, fmt.Sprintf(format, args...))
	return nil
}

func (p *panel) calls(prefix string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.heard), func(call string) bool { return !strings.HasPrefix(call, prefix) })
}

func (p *panel) awaitCall(prefix string) string {
	p.Helper()
	p.await("the call "+prefix, func() bool { return len(p.calls(prefix)) > 0 })
	return p.calls(prefix)[0]
}

func (p *panel) object(path dbus.ObjectPath) dbus.BusObject {
	return p.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", p.app.Process.Pid), path)
}

// icon returns the icon's pixels.
func (p *panel) icon() string {
	var images []struct {
		Width, Height int32
		Pixels        []byte
	}
	p.must(p.object("/StatusNotifierItem").StoreProperty("org.kde.StatusNotifierItem.IconPixmap", &images))
	return string(images[0].Pixels)
}

// entry is a node of a com.canonical.dbusmenu layout.
type entry struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (e entry) label() string {
	label, _ := e.Properties["label"].Value().(string)
	return label
}

func (e entry) enabled() bool { return e.Properties["enabled"].Value() == true }

func (p *panel) children(e entry) []entry {
	children := make([]entry, len(e.Children))
	for i, child := range e.Children {
		p.must(child.Store(&children[i]))
	}
	return children
}

// lookUp follows the beginnings of labels down from the top of the menu.
func (p *panel) lookUp(path ...string) (found entry, ok bool) {
	p.Helper()
	var revision uint32
	p.must(p.object("/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, 0, -1, []string{}).Store(&revision, &found))
	for _, prefix := range path {
		children := p.children(found)
		i := slices.IndexFunc(children, func(e entry) bool { return strings.HasPrefix(e.label(), prefix) })
		if i < 0 {
			return entry{}, false
		}
		found = children[i]
	}
	return found, true
}

// find waits for an item.
func (p *panel) find(path ...string) (found entry) {
	p.Helper()
	p.await(fmt.Sprintf("the item %q", path), func() (ok bool) {
		found, ok = p.lookUp(path...)
		return ok
	})
	return found
}

func (p *panel) awaitGone(path ...string) {
	p.Helper()
	p.await(fmt.Sprintf("the item %q to go", path), func() bool {
		_, whole := p.lookUp("Quit")
		_, there := p.lookUp(path...)
		return whole && !there
	})
}

func (p *panel) click(path ...string) {
	p.Helper()
	p.await(fmt.Sprintf("the item %q to be enabled", path), func() bool { return p.find(path...).enabled() })
	p.object("/StatusNotifierItem/menu").
		Go("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, nil, p.find(path...).ID, "clicked", dbus.MakeVariant(""), uint32(0))
}

package desktop

import (
	"context"
	"errors"
	"fmt"
	"html"
	"log/slog"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
)

// ErrNoPanel is the one TrayProblem that can pass while the app runs.
var ErrNoPanel = errors.New("no panel shows tray icons (GNOME needs the AppIndicator extension); the icon appears when one starts")

// busTimeout keeps a stuck desktop service from holding us up.
const busTimeout = 3 * time.Second

// withBus lends use a connection to the session bus, which ends with ctx.
// Unlike dbus.SessionBus, it never launches a bus where there is none.
func withBus(ctx context.Context, use func(*dbus.Conn) error) error {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err == nil {
		defer conn.Close()
		if err = conn.Auth(nil); err == nil {
			err = conn.Hello()
		}
	}
	if err != nil {
		return errors.New("no D-Bus session answers; start htmlclay from a desktop session")
	}
	return use(conn)
}

func withBusBriefly(use func(*dbus.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	defer cancel()
	return withBus(ctx, use)
}

// TrayProblem says why no tray icon can show now, and what to do about it.
func TrayProblem() error {
	return withBusBriefly(func(conn *dbus.Conn) error {
		var present bool
		err := conn.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&present)
		if err == nil && !present {
			return ErrNoPanel
		}
		return err
	})
}

// Notify shows a desktop notification, where there is a desktop. Both texts stay plain.
func Notify(title, text string) {
	err := withBusBriefly(func(conn *dbus.Conn) error {
		const service = "org.freedesktop.Notifications"
		server := conn.Object(service, "/org/freedesktop/Notifications")
		var capabilities []string
		if err := server.Call(service+".GetCapabilities", 0).Store(&capabilities); err != nil {
			return err
		}
		body := OneLine(text, noticeLength)
		if slices.Contains(capabilities, "body-markup") {
			body = html.EscapeString(body)
		}
		const replacesNone, usualTimeout = uint32(0), int32(-1)
		return server.Call(service+".Notify", 0, appName, replacesNone, "dialog-warning", OneLine(title, noticeLength), body,
			[]string{}, map[string]dbus.Variant{}, usualTimeout).Err
	})
	if err != nil {
		slog.Debug("notification not shown", "error", err)
	}
}

// ShowInFolder shows a file in the file manager, selected if the file manager can do that.
func ShowInFolder(path string) error {
	err := withBusBriefly(func(conn *dbus.Conn) error {
		const service = "org.freedesktop.FileManager1"
		file := url.URL{Scheme: "file", Path: path}
		return conn.Object(service, "/org/freedesktop/FileManager1").Call(service+".ShowItems", 0, []string{file.String()}, "").Err
	})
	if err != nil {
		return openWithSystem(filepath.Dir(path))
	}
	return nil
}

func openWithSystem(target string) error {
	return launch(exec.Command("xdg-open", target))
}

// openUnseen would open an address without putting it in a program's arguments.
func openUnseen(string) error { return errors.ErrUnsupported }

// PickFile asks the user for a page. The path is empty if they cancel.
func PickFile(ctx context.Context) (path string, err error) {
	type pattern struct {
		Kind uint32 // 0 is a glob
		Glob string
	}
	type filter struct {
		Name     string
		Patterns []pattern
	}
	pages := []filter{{"Pages", []pattern{{0, "*.[hH][tT][mM][lL][cC][lL][aA][yY]"}, {0, "*.[hH][tT][mM][lL]"}, {0, "*.[hH][tT][mM]"}}}}
	return pick(ctx, pickFileTitle, map[string]any{"filters": pages})
}

// PickFolder asks the user for a folder. The title says what for, and holds no quotation marks. The path is empty if they cancel.
func PickFolder(ctx context.Context, title string) (path string, err error) {
	return pick(ctx, title, map[string]any{"directory": true})
}

// pick shows the desktop portal's file chooser, which answers with a signal.
func pick(ctx context.Context, title string, options map[string]any) (path string, err error) {
	const portal, request = "org.freedesktop.portal.Desktop", "org.freedesktop.portal.Request"
	err = withBus(ctx, func(conn *dbus.Conn) error {
		signals := make(chan *dbus.Signal, 8)
		conn.Signal(signals)
		if err := conn.AddMatchSignal(dbus.WithMatchInterface(request), dbus.WithMatchMember("Response")); err != nil {
			return err
		}
		var handle dbus.ObjectPath
		call := conn.Object(portal, "/org/freedesktop/portal/desktop").
			Call("org.freedesktop.portal.FileChooser.OpenFile", 0, "", title, options)
		if err := call.Store(&handle); err != nil {
			return fmt.Errorf("no file chooser answers; install xdg-desktop-portal-gtk, or your desktop's portal (%w)", err)
		}
		for signal := range signals {
			if signal.Path == handle {
				path, err = chosenPath(signal)
				return err
			}
		}
		return errors.New("the file chooser went away")
	})
	return path, err
}

func chosenPath(response *dbus.Signal) (string, error) {
	var code uint32 // 0 when something was chosen
	var results map[string]dbus.Variant
	if err := dbus.Store(response.Body, &code, &results); err != nil {
		return "", err
	}
	uris, _ := results["uris"].Value().([]string)
	if code != 0 || len(uris) == 0 {
		return "", nil
	}
	chosen, err := url.Parse(uris[0])
	if err != nil {
		return "", err
	}
	return chosen.Path, nil
}

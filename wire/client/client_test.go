package client_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"htmlclay/wire/client"
)

// machine is a home folder, and a server that answers as each hostname's first label says.
type machine struct {
	t          *testing.T
	home, file string
	port       int
	mu         sync.Mutex
	asked      []string
}

func newMachine(t *testing.T) *machine {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	m := &machine{t: t, home: home, file: filepath.Join(home, "a", "b", "page.htmlclay")}
	m.port = listen(t, func(w http.ResponseWriter, r *http.Request) {
		label, _, _ := strings.Cut(r.Host, ".")
		m.mu.Lock()
		m.asked = append(m.asked, label)
		m.mu.Unlock()
		if r.Header.Get("Origin")+r.Header.Get("Sec-Fetch-Site") != "" || r.URL.Query().Get("file") != m.file {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		switch strings.TrimRight(label, "0123456789") {
		case "live", "":
			w.Header().Set("Content-Type", "text/event-stream")
		case "recovery":
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.WriteHeader(http.StatusNotFound)
		case "without":
			http.NotFound(w, r)
		case "full":
			w.WriteHeader(http.StatusTooManyRequests)
		case "moved":
			http.Redirect(w, r, "http://live"+strings.TrimPrefix(r.Host, label)+r.URL.String(), http.StatusFound)
		}
	})
	return m
}

func listen(t *testing.T, serve http.HandlerFunc) int {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}

func (m *machine) write(app, name string, content map[string]any) {
	config, _ := os.UserConfigDir()
	data, _ := json.Marshal(content)
	if err := errors.Join(os.MkdirAll(filepath.Join(config, app), 0o700), os.WriteFile(filepath.Join(config, app, name), data, 0o600)); err != nil {
		m.t.Fatal(err)
	}
}

// remember takes "FOLDER=SLUG" words. The slug "legacy" stands for a port of the folder's own.
func (m *machine) remember(sites string) {
	slugs, ports := map[string]string{}, map[string]int{}
	for site := range strings.FieldsSeq(sites) {
		if folder, slug, _ := strings.Cut(site, "="); slug == "legacy" {
			ports[filepath.Join(m.home, folder)] = m.port
		} else {
			slugs[filepath.Join(m.home, folder)] = slug
		}
	}
	m.write("htmlclay", "config.json", map[string]any{"port": m.port, "siteSlugs": slugs, "sitePorts": ports})
}

func (m *machine) where(options client.Options) (client.Location, error) {
	c, err := client.New(m.file, options)
	if err != nil {
		m.t.Fatal(err)
	}
	defer c.Close()
	m.asked = nil
	return c.Where(m.t.Context())
}

func TestDiscovery(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct{ sites, asked, outcome string }{
		{"", "", client.ErrNotRunning.Error()},
		{"z=without1 a/b=without2 a=without3 a/bc=without4 .=legacy", "without3 without2 127", ""},
		{"z=without1 a/b=without2 a=without3 a/bc=without4", "without3 without2 without1 without4", client.ErrNotOpen.Error()},
		{"a/b/page.htmlclay=live z=without", "live", ""},
		{"a=full z=live", "full live", ""},
		{"a=recovery a/b=full z=without", "recovery full without", filepath.Join(m.home, "a", "b") + " refused the observer subscription: Too Many Requests"},
		{"a=recovery z=without", "recovery without", client.ErrRecoveryPage.Error()},
		{"a=without z=recovery", "without recovery", client.ErrNotOpen.Error()},
		{"z=recovery", "recovery", client.ErrRecoveryPage.Error()},
		{"a=moved a/b=blog", "moved blog", client.ErrNotRunning.Error()},
	} {
		m.remember(c.sites)
		outcome := ""
		if _, err := m.where(client.Options{}); err != nil {
			outcome = err.Error()
		}
		if asked := strings.Join(m.asked, " "); asked != c.asked || outcome != c.outcome {
			t.Errorf("%s: asked %q and got %q", c.sites, asked, outcome)
		}
	}
}

func TestHyperclayLocal(t *testing.T) {
	m := newMachine(t)
	publish := func(version, pid int) {
		m.write("Hyperclay Local", "served-roots.json", map[string]any{"v": version, "pid": pid, "roots": []any{map[string]any{"path": m.home, "port": m.port}}})
	}
	for _, stale := range [][2]int{{2, os.Getpid()}, {1, 0}, {1, 1 << 30}} {
		publish(stale[0], stale[1])
		if _, err := m.where(client.Options{}); !errors.Is(err, client.ErrNotRunning) {
			t.Errorf("%v gave %v", stale, err)
		}
	}
	publish(1, os.Getpid())
	m.remember("a=without")
	theirs, ours := fmt.Sprint("http://127.0.0.1:", m.port), fmt.Sprint("http://live.localhost:", m.port)
	if location, err := m.where(client.Options{}); location != (client.Location{Origin: theirs, Anchor: m.home}) {
		t.Errorf("got %+v, %v", location, err)
	}
	m.remember("a=live")
	_, err := m.where(client.Options{})
	if both, ok := errors.AsType[*client.AmbiguousError](err); !ok || both.HTMLClay != ours || both.Hyperclay != theirs {
		t.Errorf("got %#v", err)
	}
	if location, err := m.where(client.Options{Port: m.port}); location != (client.Location{Origin: ours, Anchor: "--port"}) {
		t.Errorf("got %+v, %v", location, err)
	}
}

func TestOptions(t *testing.T) {
	m := newMachine(t)
	host := fmt.Sprint("live.localhost:", m.port)
	for options, want := range map[client.Options]client.Location{
		{Origin: host}: {Origin: "http://" + host, Anchor: "--origin"},
		{Origin: "http://" + host + "/a/b.html?c#d"}: {Origin: "http://" + host, Anchor: "--origin"},
		{Port: m.port}: {Origin: fmt.Sprint("http://127.0.0.1:", m.port), Anchor: "--port"},
	} {
		if location, err := m.where(options); location != want {
			t.Errorf("%+v gave %+v, %v", options, location, err)
		}
	}
	// New makes no connection.
	for options, want := range map[client.Options]string{
		{Origin: "https://" + host}:      "must use http",
		{Origin: "http://me@" + host}:    "user name",
		{Origin: "live.localhost"}:       "needs a port",
		{Origin: "notlocalhost.test:80"}: "not on this machine",
		{Origin: "a b:1"}:                "not an address",
		{Origin: host, Port: m.port}:     "not both",
		{Port: 70000}:                    "between 1 and 65535",
	} {
		if _, err := client.New(m.file, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

func TestAStreamResumesAfterTheLastWholeFrame(t *testing.T) {
	var attempts atomic.Int32
	port := listen(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch attempts.Add(1) {
		case 1:
			fmt.Fprint(w, "event: cursor\ndata: {}\n\nid: 7\ndata: {\"id\": \"whole\"}\n\nid: 8\ndata: {\"id\":")
		case 2:
			w.WriteHeader(http.StatusConflict)
		default:
			fmt.Fprintf(w, "data: {\"id\":\"after %s\"}\n\nevent: dismissed\ndata: {\"reason\":\"bye\"}\n\n", r.Header.Get("Last-Event-ID"))
		}
	})
	c, _ := client.New("page.htmlclay", client.Options{Origin: fmt.Sprint("127.0.0.1:", port)})
	defer c.Close()
	var got []string
	stream, err := c.Subscribe(t.Context(), client.Role{Handler: true}, func(format string, args ...any) { got = append(got, fmt.Sprintf(format, args...)) })
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	for err == nil {
		var message client.Message
		message, err = stream.Next()
		got = append(got, string(message.JSON))
	}
	attached := fmt.Sprintf("attached as handler to http://127.0.0.1:%d (%s)", port, c.File())
	want := []string{
		attached, `{"id": "whole"}`, "stream closed; reconnecting", "--origin refused the handler subscription: Conflict; retrying",
		attached, `{"id":"after 7"}`, "",
	}
	if !slices.Equal(got, want) || err.Error() != "bye" {
		t.Errorf("got %q, %v", got, err)
	}
}

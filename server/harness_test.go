package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
	"go.uber.org/goleak"

	"htmlclay/server"
	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 2 * time.Minute

// app is a server in a home folder and on a port of its own.
type app struct {
	*server.Server
	t      testing.TB
	dirs   site.Dirs
	client *http.Client
	// stop may be called twice, as when a test fails while the app is off.
	stop func()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t testing.TB) *app {
	t.Helper()
	home := must(filepath.EvalSymlinks(t.TempDir()))
	// Not dot-folders, as on macOS and Windows, so that only the rule about our own state hides them.
	a := &app{t: t, dirs: site.Dirs{Home: home, Config: filepath.Join(home, "own/config"), Data: filepath.Join(home, "own/data"), State: filepath.Join(home, "own/state")}}
	probe := must(net.Listen("tcp4", "127.0.0.1:0"))
	a.write("own/config/config.json", fmt.Sprintf(`{"port":%d,"theirs":{"kept":1}}`, probe.Addr().(*net.TCPAddr).Port))
	probe.Close()
	a.client = &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: patience, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp4", "127.0.0.1:"+must(url.Parse(a.Status().HomeURL)).Port())
		}},
	}
	a.boot()
	t.Cleanup(func() { a.stop() })
	return a
}

// headless is a program with no desktop.
type headless struct{ workspace.Program }

func (headless) Version() string     { return "test" }
func (headless) Quit()               {}
func (headless) StartsAtLogin() bool { return false }

func (a *app) boot() {
	a.Server = must(server.Start(a.dirs, headless{}))
	a.stop = sync.OnceFunc(func() {
		if err := a.Shutdown(); err != nil {
			a.t.Error(err)
		}
	})
}

func (a *app) path(name string) string { return filepath.Join(a.dirs.Home, filepath.FromSlash(name)) }

func (a *app) write(name, content string) {
	a.t.Helper()
	temporary := a.path(".written-by-test")
	if err := os.MkdirAll(filepath.Dir(a.path(name)), 0o755); err != nil {
		a.t.Fatal(err)
	}
	if err := os.WriteFile(temporary, []byte(content), 0o644); err != nil {
		a.t.Fatal(err)
	}
	// On Windows this fails while anybody reads the file, so editors try again.
	if err := robustio.Rename(temporary, a.path(name)); err != nil {
		a.t.Fatal(err)
	}
}

func (a *app) read(name string) string { return string(must(os.ReadFile(a.path(name)))) }

func (a *app) do(verb control.Verb, name string) control.Result {
	a.t.Helper()
	result, err := a.Do(a.t.Context(), control.Action{Verb: verb, Path: a.path(name)})
	if err != nil {
		a.t.Fatal(err)
	}
	return result
}

// tab is a page that was served with a token.
type tab struct {
	*app
	name, url, origin, token, served string
}

var tokenAttribute = regexp.MustCompile(`savetoken="([\w-]{43})"`)

func (a *app) open(name, content string) *tab {
	a.t.Helper()
	a.write(name, content)
	return a.visit(name, a.do(control.Open, name).URL)
}

func (a *app) visit(name, address string) *tab {
	a.t.Helper()
	served := a.request("GET", address, "", "Sec-Fetch-Site", "none", "Sec-Fetch-Dest", "document")
	if stop := served.Header.Get("Location"); strings.Contains(stop, "/_/carry?") { // as a browser that keeps no cookies comes back
		served = a.request("GET", address, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document", "Referer", stop)
	}
	token := tokenAttribute.FindStringSubmatch(strings.ReplaceAll(served.body, "\x00", ""))
	if token == nil {
		a.t.Fatalf("no token in %d %s", served.StatusCode, served.body)
	}
	return &tab{app: a, name: name, url: address, origin: "http://" + must(url.Parse(address)).Host, token: token[1], served: served.body}
}

type answer struct {
	*http.Response
	body string
}

func (r answer) json() (fields map[string]any) {
	if err := json.Unmarshal([]byte(r.body), &fields); err != nil {
		panic(fmt.Sprintf("%v in %d %q", err, r.StatusCode, r.body))
	}
	return fields
}

func (a *app) send(method, address, body string, headers ...string) *http.Response {
	ctx, cancel := context.WithTimeout(a.t.Context(), patience)
	a.t.Cleanup(cancel)
	request := must(http.NewRequestWithContext(ctx, method, address, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	return must(a.client.Do(request))
}

func (a *app) request(method, address, body string, headers ...string) answer {
	response := a.send(method, address, body, headers...)
	defer response.Body.Close()
	return answer{response, string(must(io.ReadAll(response.Body)))}
}

// fetch is a request of the page's own.
func (p *tab) fetch(method, path, body string, headers ...string) answer {
	return p.request(method, p.origin+path, body, append([]string{"Sec-Fetch-Site", "same-origin", "Sec-Fetch-Dest", "empty"}, headers...)...)
}

func (p *tab) save(body string, headers ...string) answer {
	return p.fetch("POST", "/_/save/"+p.token, body, headers...)
}

func (p *tab) versions() (list []control.Version) {
	home := p.Status().HomeURL + "api/history?file=" + url.QueryEscape(p.path(p.name))
	if err := json.Unmarshal([]byte(p.request("GET", home, "", "Sec-Fetch-Site", "same-origin").body), &list); err != nil {
		p.t.Fatal(err)
	}
	return list
}

type event struct {
	name, id string
	data     map[string]any
}

// events opens a stream, and returns a function that waits for its next event.
func (p *tab) events(path string, headers ...string) (next func() event, hangUp func()) {
	p.t.Helper()
	response := p.send("GET", p.origin+path, "", headers...)
	p.t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		p.t.Fatalf("%s answered %s", path, response.Status)
	}
	lines := bufio.NewReader(response.Body)
	return func() (e event) {
		p.t.Helper()
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				return event{name: "end"}
			}
			switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); {
			case field == "event":
				e.name = value
			case field == "id":
				e.id = value
			case field == "data":
				e.data = answer{&http.Response{}, value}.json()
			case e.data != nil:
				return e
			}
		}
	}, func() { response.Body.Close() }
}

func (p *tab) sync(query string) (next func() event, hangUp func()) {
	p.t.Helper()
	return p.events("/_/sync?document-url="+url.QueryEscape(p.url)+query, "Sec-Fetch-Site", "same-origin")
}

func page(body string) string {
	return "<!DOCTYPE html>\n<html>\n<body>\n" + body + "\n</body>\n</html>\n"
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func contains(t testing.TB, text any, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(text), part) {
		t.Fatalf("no %q in %v", part, text)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw that " + what)
		}
	}
}

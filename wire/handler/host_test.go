package handler_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"htmlclay/wire"
	"htmlclay/wire/client"
	"htmlclay/wire/handler"
	"htmlclay/wire/hub"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a hub behind an HTTP server, a page that follows one file, and that file's handler.
type rig struct {
	tb     testing.TB
	hub    atomic.Pointer[hub.Hub]
	server *httptest.Server
	client *client.Client
	// noSessions makes the host one that knows only the plain protocol.
	noSessions bool
	log        *lines
	// stop ends the handler, and exited is closed when it has returned.
	stop   context.CancelFunc
	exited chan struct{}

	page   *hub.Subscription
	unread []hub.Delivery
	last   int64
}

func newRig(tb testing.TB) *rig {
	g := &rig{tb: tb, log: &lines{tb: tb, grew: make(chan struct{}, 1)}, exited: make(chan struct{})}
	g.hub.Store(hub.New(hub.Hooks{}))
	g.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.noSessions {
			r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, "session=", "unknown=")
		}
		serve := g.hub.Load().ServeSubscribe
		if r.Method == http.MethodPost {
			serve = g.hub.Load().ServeSend
		}
		serve(w, r, hub.Caller{Resolve: func(named string) (string, bool) { return named, true }})
	}))
	var err error
	if g.client, err = client.New(filepath.Join(tb.TempDir(), "page.htmlclay"), client.Options{Origin: g.server.URL}); err != nil {
		tb.Fatal(err)
	}
	g.page = g.hub.Load().Follow(g.client.File(), nil, 0)
	tb.Cleanup(func() {
		g.hub.Load().Close()
		g.client.Close()
		g.server.Close()
	})
	return g
}

func (g *rig) serve(server handler.Server) *rig {
	server.Client, server.Log = g.client, g.log
	var ctx context.Context
	ctx, g.stop = context.WithCancel(g.tb.Context())
	go func() {
		defer close(g.exited)
		if err := server.Run(ctx); err != nil {
			g.tb.Error(err)
		}
	}()
	g.tb.Cleanup(func() { <-g.exited })
	g.log.await("[wire] attached as handler")
	return g
}

func serveFunc(tb testing.TB, handle handler.Func) *rig {
	return newRig(tb).serve(handler.Server{Handle: handle})
}

func serveScript(tb testing.TB, protocol handler.Protocol, script string) *rig {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		tb.Skip("needs bash and signals")
	}
	command, err := handler.NewCommand([]string{"bash", "-c", script}, protocol)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(command.Close)
	return newRig(tb).serve(handler.Server{Handle: command.Handle, Structured: protocol == handler.JSONL})
}

// restart swaps the hub for one that knows nothing, as kill -9 and a new start would.
func (g *rig) restart(waitingFor ...string) {
	next := hub.New(hub.Hooks{})
	g.page, g.unread = next.Follow(g.client.File(), waitingFor, g.last), nil
	g.hub.Swap(next).Close()
}

func (g *rig) send(frame wire.Frame) {
	g.tb.Helper()
	if receipt := g.hub.Load().SendFromPage(g.client.File(), wire.JSON(frame)); receipt.Delivered != 1 {
		g.tb.Fatalf("got %+v", receipt)
	}
}

func (g *rig) request(id string) { g.send(wire.Frame{Type: wire.TypeRequest, ID: id}) }

// next gives the next frame from the handler's side.
func (g *rig) next() wire.Frame {
	g.tb.Helper()
	for {
		if len(g.unread) == 0 {
			ctx, cancel := context.WithTimeout(g.tb.Context(), time.Minute)
			deliveries, err := g.page.Next(ctx)
			if cancel(); err != nil {
				g.tb.Fatalf("waiting for a frame: %v\n%s", err, g.log)
			}
			g.unread = deliveries
		}
		d := g.unread[0]
		g.unread, g.last = g.unread[1:], d.Seq
		isTheHosts := d.Frame.Type == wire.TypeCancel || string(d.Frame.Payload) == `{"source":"host"}`
		if d.Frame.From == wire.FromProcess && !isTheHosts {
			return d.Frame
		}
	}
}

// rest gives the frames up to the next terminal one.
func (g *rig) rest() (frames []wire.Frame) {
	g.tb.Helper()
	for len(frames) == 0 || !frames[len(frames)-1].Terminal() {
		frames = append(frames, g.next())
	}
	return frames
}

// expect reads frames, each written as its type without the prefix, its text and its payload.
func (g *rig) expect(want ...string) {
	g.tb.Helper()
	for _, one := range want {
		if got := brief(g.next()); got != one {
			g.tb.Fatalf("got %.300q, want %.300q\n%s", got, one, g.log)
		}
	}
}

func brief(f wire.Frame) string {
	parts := []string{strings.TrimPrefix(f.Type, wire.TypePrefix), f.Text, string(f.Payload)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// lines is a handler's log.
type lines struct {
	tb   testing.TB
	mu   sync.Mutex
	text strings.Builder
	grew chan struct{}
}

func (l *lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case l.grew <- struct{}{}:
	default:
	}
	return l.text.Write(p)
}

func (l *lines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *lines) await(text string) {
	l.tb.Helper()
	for timeout := time.After(time.Minute); !strings.Contains(l.String(), text); {
		select {
		case <-l.grew:
		case <-timeout:
			l.tb.Fatalf("the log lacks %q:\n%s", text, l)
		}
	}
}

package handler_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/client"
	"htmlclay/wire/handler"
)

func untilCancelled(ctx context.Context, _ *handler.Request) error {
	<-ctx.Done()
	return nil
}

func TestEightAtOnce(t *testing.T) {
	t.Parallel()
	g := serveFunc(t, untilCancelled)
	for i := range 8 {
		g.request(fmt.Sprint(i, "-request-id"))
		g.expect("ack")
	}
	g.request("0-request-id")
	g.log.await("[0-reques] already running; ignoring the repeat\n")
	g.request("ninth\x1b[2J")
	g.expect("error this handler is already running 8 requests")
	g.log.await("[ninth] refused: this handler is already running 8 requests\n")

	g.send(wire.Frame{Type: wire.TypeDescribe, ID: "ignored"})
	g.send(wire.Frame{Type: wire.TypeCancel, ID: "unknown"})
	g.send(wire.Frame{Type: wire.TypeCancel, ID: "3-request-id"})
	g.expect("error cancelled")
	g.request("3-request-id")
	g.expect("ack")
	g.log.await("[3-reques] cancelled\n")

	g.stop()
	for range 8 {
		g.expect("error cancelled")
	}
}

func TestWorkStopsWhenItsRequestEndsElsewhere(t *testing.T) {
	t.Parallel()
	g := serveFunc(t, untilCancelled)
	g.request("1")
	g.send(wire.Frame{Type: wire.TypeError, ID: "1"})
	g.log.await("[1] cancelled\n")
}

func TestDismissalEndsTheServer(t *testing.T) {
	t.Parallel()
	g := serveFunc(t, untilCancelled)
	g.request("1")
	g.hub.Load().Detach(g.client.File())
	g.expect("ack", "error cancelled")
	<-g.exited
	g.log.await("[wire] the handler was detached in htmlclay; stopping\n")
	g.log.await("[1] cancelled\n")
}

func TestTimeLimits(t *testing.T) {
	handler.ShortenClocks(t, 50*time.Millisecond)
	silent := serveFunc(t, untilCancelled)
	silent.request("1")
	silent.expect("ack", "error the handler printed nothing for two minutes")

	chatty := serveScript(t, handler.JSONL, `while sleep 0.01; do echo '{"type":"status","text":"busy"}'; done`)
	chatty.request("1")
	if frames := chatty.rest(); string(frames[len(frames)-1].Payload) != `{"source":"host","code":"helper_timeout"}` {
		t.Errorf("got %s", brief(frames[len(frames)-1]))
	}
}

func TestAHostWithoutSessions(t *testing.T) {
	t.Parallel()
	g := newRig(t)
	g.noSessions = true
	g.serve(handler.Server{Handle: func(_ context.Context, r *handler.Request) error {
		r.Status("one")
		r.Status("two")
		return errors.New("three")
	}})
	g.request("1")
	g.expect("ack", "status one", "status two", "error three")
}

func TestAPanicCostsOneRequest(t *testing.T) {
	t.Parallel()
	g := serveFunc(t, func(_ context.Context, r *handler.Request) error {
		if r.ID == "bad" {
			panic("out of cheese")
		}
		return nil
	})
	g.request("bad")
	g.expect("ack", "error the handler panicked: out of cheese")
	g.log.await("serve_test.go")
	g.request("good")
	g.expect("ack", "done")
}

func TestEightFloodsEndWithTheirLastLines(t *testing.T) {
	t.Parallel()
	const lines = 100_000
	g := serveFunc(t, func(_ context.Context, r *handler.Request) error {
		for i := range lines {
			r.Status(strconv.Itoa(i + 1))
		}
		return nil
	})
	for i := range 8 {
		g.request(strconv.Itoa(i))
	}
	for count, last, ended := map[string]int{}, map[string]int{}, 0; ended < 8; {
		switch frame := g.next(); {
		case frame.Type == wire.TypeStatus:
			number, _ := strconv.Atoi(frame.Text)
			if number <= last[frame.ID] {
				t.Fatalf("line %d came after %d", number, last[frame.ID])
			}
			last[frame.ID] = number
			count[frame.ID]++
		case frame.Terminal():
			ended++
			if frame.Type != wire.TypeDone || last[frame.ID] != lines || count[frame.ID] > lines/5 {
				t.Errorf("%s after %d lines, of which the last was %d", brief(frame), count[frame.ID], last[frame.ID])
			}
		}
	}
}

func TestAResultThatCannotBeSent(t *testing.T) {
	t.Parallel()
	results := map[string][]byte{"bad": []byte("{"), "large": wire.JSON(make([]byte, wire.MaxFrame))}
	g := serveFunc(t, func(_ context.Context, r *handler.Request) error {
		r.Result = results[r.ID]
		return nil
	})
	g.request("bad")
	g.expect("ack", "error the handler's result is not JSON")
	g.request("large")
	g.expect("ack", "error the result is larger than 1 MiB")
}

// Breaks come while lines are in flight, so that posts are cut off at any point.
func TestBreaksAndRestartsLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	const stage = 2000
	for name, disturb := range map[string]func(*rig){
		"break":   func(g *rig) { g.server.CloseClientConnections() },
		"restart": func(g *rig) { g.restart("1") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			finish := make(chan struct{})
			g := serveFunc(t, func(_ context.Context, r *handler.Request) error {
				for i := range 2 * stage {
					r.Status(strconv.Itoa(i))
				}
				<-finish
				return nil
			})
			g.request("1")
			g.expect("ack")
			for i := range 2 * stage {
				if g.expect(fmt.Sprint("status ", i)); i == 1 {
					disturb(g)
					close(finish)
				}
			}
			g.expect("done")
			g.log.await("[wire] stream closed; reconnecting\n")
			g.log.await("[1] done\n")
		})
	}
}

func TestStoppingWhileTheHostIsDownSaysSo(t *testing.T) {
	t.Parallel()
	g := serveFunc(t, untilCancelled)
	g.request("1")
	g.expect("ack")
	g.hub.Load().Close()
	g.log.await("[wire] --origin refused the handler subscription: Service Unavailable; retrying\n")
	g.stop()
	g.log.await("[1] could not report the outcome (cancelled)")
}

func TestServeFindsTheOpenFileAndAnswers(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	g := newRig(t)
	greet := func(_ context.Context, r *handler.Request) error {
		r.Status("Reading " + filepath.Base(r.File))
		r.Result = wire.JSON("Hello, " + r.Text)
		return nil
	}
	if err := handler.Serve(t.Context(), g.client.File(), greet); !errors.Is(err, client.ErrNotRunning) {
		t.Fatalf("with no app to find, got %v", err)
	}

	configs, _ := os.UserConfigDir()
	config := wire.JSON(map[string]any{
		"port":      g.server.Listener.Addr().(*net.TCPAddr).Port,
		"siteSlugs": map[string]string{filepath.Dir(g.client.File()): "htmlclay"},
	})
	folder := filepath.Join(configs, "htmlclay")
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "config.json"), config, 0o600)); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	attached, returned := g.page.HandlerChanged(), make(chan error, 1)
	go func() { returned <- handler.Serve(ctx, g.client.File(), greet) }()
	select {
	case <-attached:
	case err := <-returned:
		t.Fatalf("it returned %v", err)
	}
	g.send(wire.Frame{Type: wire.TypeRequest, ID: "1", Text: "Ada"})
	g.expect("ack", "status Reading page.htmlclay", `done "Hello, Ada"`)

	stop()
	if err := <-returned; err != nil {
		t.Errorf("once stopped, it returned %v", err)
	}
}

package hub_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/hub"
)

func (h *host) attach(path string) *hub.Responder {
	h.t.Helper()
	responder, err := h.Attach(hub.Handler{Path: path, Command: "in " + path})
	if err != nil {
		h.t.Fatal(err)
	}
	return responder
}

func (h *host) reply(responder *hub.Responder, frames ...string) {
	h.t.Helper()
	for _, short := range frames {
		if err := responder.Post(parse(short)); err != nil {
			h.t.Errorf("%s: %v", short, err)
		}
	}
}

// skipWithoutSlashes is for tests of folders, whose paths are written as on Unix.
func skipWithoutSlashes(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("needs Unix paths")
	}
}

func TestAResponderInThisProcess(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		responder, tab := h.attach(file), h.Follow(file, nil, 0)
		if handler := h.Status(file).Handler; *handler != (hub.Handler{Path: file, Command: "in " + file, Since: time.Now()}) {
			t.Errorf("got %+v", handler)
		}
		h.send("request 1 tidy", "request 2", "request 3", "cancel 2")
		expectQueued(t, responder, "request 1 tidy", "request 2", "request 3", "cancel 2")
		h.reply(responder, "ack 1", "status 1 reading", "done 1", "error 2 cancelled")
		expectQueued(t, responder)
		responder.Close()
		expectQueued(t, tab, "request 1 tidy", "request 2", "request 3", "cancel 2",
			"ack 1", "status 1 reading", "done 1", "error 2 cancelled", "error 3 "+wentAway)
		h.expectHooks("began 1 true", "began 2 true", "began 3 true", "ending 1 true", "ending 2 true", "ending 3 true")
		if _, err := responder.Next(t.Context()); !errors.Is(err, hub.ErrEnded) || h.Status(file).Handler != nil {
			t.Errorf("it is still there: %v", err)
		}
	})
}

func TestWhatAResponderMayNotPost(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		responder, stranger := h.attach(file), h.attach("/home/b")
		h.send("request open", "request over", "done over")
		if _, late := errors.AsType[*wire.Refusal](responder.Post(parse("status over"))); !late {
			t.Error("a late frame was not refused")
		}
		for name, err := range map[string]error{
			"another's request": stranger.Post(parse("done open")),
			"an unknown id":     responder.Post(parse("done unknown")),
			"a bad type":        responder.Post(wire.Frame{Type: "done", ID: "open"}),
			"a bad payload":     responder.Post(wire.Frame{Type: wire.TypeDone, ID: "open", Payload: []byte("{")}),
		} {
			if err == nil {
				t.Errorf("%s was taken", name)
			}
		}
		if err := responder.Post(wire.Frame{Type: wire.TypeDone, ID: "open"}); err != nil {
			t.Errorf("a frame that names no file: %v", err)
		}
	})
}

func TestBothKindsShareOneSlot(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		responder := h.attach(file)
		for _, query := range []string{"role=handler", "role=handler&session=new"} {
			if s := h.subscribe(query); s.Code != 409 {
				t.Errorf("%s got %d", query, s.Code)
			}
		}
		responder.Close()
		h.subscribe("role=handler&session=new")
		if _, err := h.Attach(hub.Handler{Path: file}); !errors.Is(err, hub.ErrTaken) {
			t.Errorf("got %v", err)
		}
	})
}

func TestARequestGoesToTheNearestResponder(t *testing.T) {
	skipWithoutSlashes(t)
	run(t, func(t *testing.T, h *host) {
		tab := h.Follow(file, nil, 0)
		lookalike := h.attach("/home/a/page")
		if receipt := h.send("request nobody"); receipt.Delivered != 0 {
			t.Errorf("got %+v", receipt)
		}
		changed := tab.HandlerChanged()
		root := h.attach("/")
		<-changed
		h.send("request 1")
		folder := h.attach("/home/a")
		between := h.attach("/home")
		h.send("request 2")
		own := h.subscribe("role=handler&session=new")
		h.send("request 3", "cancel 1", "request 2 again")
		h.Detach(file)
		h.send("request 4")
		h.SendFromPage("/home/b/deep/other.htmlclay", wire.JSON(parse("request 5")))

		expectQueued(t, lookalike)
		expectQueued(t, root, "request 1", "cancel 1")
		expectQueued(t, folder, "request 2", "request 2 again", "request 4")
		expectQueued(t, between, "request 5")
		own.expect("request 3", "cancel 3", "dismissed")
		h.reply(folder, "done 2")
		if status := h.Status(file); status.Handler.Path != "/home/a" || status.Requests[0].Command != "in /" || len(status.Requests) != 3 {
			t.Errorf("got %+v", status)
		}
	})
}

func TestAFolderWaitsForAHandlerThatIsReconnecting(t *testing.T) {
	skipWithoutSlashes(t)
	run(t, func(t *testing.T, h *host) {
		folder := h.attach("/home/a")
		h.subscribe("role=handler&session=new").close()
		go h.send("request 1")
		time.Sleep(2 * time.Second)
		expectQueued(t, folder)
		time.Sleep(time.Second)
		expectQueued(t, folder, "request 1")
	})
}

func TestAFolderOutlivesItsFilesUntilItIsDetached(t *testing.T) {
	skipWithoutSlashes(t)
	run(t, func(t *testing.T, h *host) {
		folder := h.attach("/home/a")
		h.send("request 1")
		h.SendFromPage("/home/a/other.htmlclay", wire.JSON(parse("request 2")))
		h.CloseFile(file)
		expectQueued(t, folder, "request 1", "request 2", "cancel 1")
		if h.Detach(file) || !h.Detach("/home/a") {
			t.Error("it should be detached by its own path only")
		}
		expectQueued(t, folder, "cancel 2")
		if _, err := folder.Next(t.Context()); !errors.Is(err, hub.ErrEnded) {
			t.Errorf("got %v", err)
		}
		h.reply(folder, "error 1 cancelled")
		h.expectHooks("began 1 true", "began 2 true", "ending 1 true")
		time.Sleep(10 * time.Second)
		h.expectHooks("ending 2 true")
	})
}

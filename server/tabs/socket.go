// Package tabs is the socket between a tab of our runtime and its document.
// docs/architecture.md lists the messages.
package tabs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"htmlclay/server/document"
	"htmlclay/server/markup"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
	"htmlclay/wire"
	"htmlclay/wire/hub"
)

// A page's serialisation can be longer than its source.
const maxSocketMessage = 2 * markup.MaxSize

// farewell tells a tab whether to come back.
type farewell string

const (
	farewellClosed  farewell = "closed"
	farewellRestart farewell = "restart"
)

// hello is a tab's first message. Its DOM follows as one binary message of Size bytes.
type hello struct {
	document.Joining
	Token  string   `json:"token"`
	Page   string   `json:"page"`
	Size   int      `json:"size"`
	Follow []string `json:"follow"`
	After  int64    `json:"after"`
}

type object = map[string]any

type socket struct {
	workspace *workspace.Workspace
	conn      *websocket.Conn
	file      *workspace.File
	tab       *document.Tab
	viewer    bool
	// loads ends the watch of each file that the page has loaded, by the path of its address.
	loads map[string]func()
	// saveFailed belongs to listen.
	saveFailed bool
	// updating keeps updates in the order in which they were made.
	updating sync.Mutex
}

// Finder returns the open file that a tab names by its token, or else by its address.
// A valid token gives a ticket even while its file is between two names.
type Finder func(token, address string) (*workspace.File, site.Ticket)

// Serve talks to one tab until it leaves.
func Serve(ctx context.Context, conn *websocket.Conn, w *workspace.Workspace, find Finder) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var greeting hello
	if wsjson.Read(ctx, conn, &greeting) != nil {
		return
	}
	f, ticket := find(greeting.Token, greeting.Page)
	greeting.Tab, greeting.Viewer = ticket.Tab, greeting.Viewer || greeting.Token == ""
	k := &socket{workspace: w, conn: conn, file: f, viewer: greeting.Viewer, loads: map[string]func(){}}
	conn.SetReadLimit(maxSocketMessage)
	switch {
	case f == nil && ticket.Path != "":
		// The token is valid, so its file is between two names. The tab will try again.
	case f == nil:
		k.part(ctx, object{"type": "farewell", "why": farewellClosed})
	default:
		if err := k.run(ctx, greeting); err != nil && !errors.Is(err, document.ErrClosed) && !errors.Is(err, document.ErrReset) {
			slog.Warn("tab", "file", f.Path, "error", err)
			k.part(ctx, object{"type": "refused", "msg": err.Error()})
		}
	}
}

// part sends a last message, and closes in a way that lets it arrive.
func (k *socket) part(ctx context.Context, message object) {
	k.send(ctx, message)
	_ = k.conn.Close(websocket.StatusNormalClosure, "")
}

// send ignores errors: a socket that can't be written to also fails its next read.
func (k *socket) send(ctx context.Context, message any) {
	_ = k.conn.Write(ctx, websocket.MessageText, wire.JSON(message))
}

// run returns nil when the tab has gone, and otherwise why it can't be served.
func (k *socket) run(ctx context.Context, greeting hello) error {
	f := k.file
	release, held := f.Hold()
	if !held {
		return nil
	}
	defer release()
	ctx, cancel := context.WithCancel(ctx)
	var pumps sync.WaitGroup
	defer pumps.Wait()
	defer cancel()
	pumps.Go(func() { k.awaitDismissal(ctx, cancel) })

	if greeting.Size < 0 || greeting.Size > maxSocketMessage {
		return fmt.Errorf("the page can't be saved: %w", document.ErrTooLarge)
	}
	dom, received := k.readDOM(ctx, greeting.Size)
	if !received {
		return nil
	}
	joining := greeting.Joining
	joining.DOM = dom
	tab, err := f.Document.Join(joining)
	if err != nil {
		return err
	}
	defer func() { tab.Leave(f.ComesBack()) }()
	k.tab = tab
	if k.isElsewhere(greeting.Page) {
		f.TabsElsewhere.Add(1)
		defer f.TabsElsewhere.Add(-1)
	}
	defer k.dropLoads()
	frames := k.workspace.Hub.Follow(f.Path, greeting.Follow, greeting.After)
	defer frames.Close()

	k.send(ctx, object{"type": "welcome", "path": f.Path, "urlPath": k.workspace.Sites.URLPath(f.Path), "elsewhere": k.isElsewhere(greeting.Page)})
	pumps.Go(func() {
		repeat(ctx, frames.HandlerChanged, func() { k.send(ctx, handlerMessage(k.workspace.Hub.Status(f.Path).Handler)) })
	})
	pumps.Go(func() { k.pumpUpdates(ctx) })
	pumps.Go(func() {
		defer cancel() // a tab that fell too far behind reconnects and catches up
		k.pumpFrames(ctx, frames)
	})
	return k.listen(ctx)
}

// isElsewhere reports whether the file has left the hostname that the tab is on.
func (k *socket) isElsewhere(address string) bool {
	return len(k.file.Former) > 0 && !strings.HasPrefix(address, "http://"+k.workspace.Sites.Slug(k.file.Anchor)+".")
}

func (k *socket) readDOM(ctx context.Context, size int) (dom []byte, received bool) {
	_, message, err := k.conn.Reader(ctx)
	if err != nil {
		return nil, false
	}
	// One byte more than the message, so that the read reaches its end.
	document.MakeRoom(size)
	dom = make([]byte, size+1)
	n, err := io.ReadFull(message, dom)
	return dom[:n], n == size && errors.Is(err, io.ErrUnexpectedEOF)
}

// awaitDismissal asks the tab to save and go, and cuts it off if it doesn't.
func (k *socket) awaitDismissal(ctx context.Context, cancel func()) {
	select {
	case <-ctx.Done():
		return
	case <-k.file.Dismissed():
	}
	defer time.AfterFunc(workspace.SavingPatience, cancel).Stop()
	why := farewellClosed
	if k.file.ComesBack() {
		why = farewellRestart
	}
	k.send(ctx, object{"type": "farewell", "why": why})
	<-ctx.Done()
}

// pumpUpdates sends the tab each change of the page, of its open choices and comments, and of what can be undone.
func (k *socket) pumpUpdates(ctx context.Context) {
	var told []byte
	repeat(ctx, k.file.Document.Changed, func() {
		k.update(ctx)
		info := k.file.Document.Info()
		state := wire.JSON(object{"type": "state", "choices": info.Choices, "actions": info.Actions, "comments": info.Comments})
		if !k.viewer && !bytes.Equal(state, told) {
			k.send(ctx, json.RawMessage(state))
		}
		told = state
	})
}

// repeat calls look now and after each change, until ctx ends.
func repeat(ctx context.Context, next func() <-chan struct{}, look func()) {
	for ctx.Err() == nil {
		changed := next()
		look()
		select {
		case <-ctx.Done():
		case <-changed:
		}
	}
}

func handlerMessage(handler *hub.Handler) object {
	if handler == nil {
		return object{"type": "handler"}
	}
	return object{"type": "handler", "command": handler.Command}
}

// update sends the tab what it lacks, and returns the revision that it will then have.
func (k *socket) update(ctx context.Context) int64 {
	k.updating.Lock()
	defer k.updating.Unlock()
	update, revision, err := k.tab.Next()
	if err != nil {
		_ = k.conn.CloseNow() // the tab connects again
	}
	if update != nil {
		k.send(ctx, struct {
			Type string `json:"type"`
			*document.Update
		}{"update", update})
	}
	return revision
}

type delivery struct {
	Seq     int64           `json:"seq"`
	Frame   json.RawMessage `json:"frame"`
	Changed bool            `json:"changed,omitempty"`
}

func (k *socket) pumpFrames(ctx context.Context, frames *hub.Subscription) {
	for {
		batch, err := frames.Next(ctx)
		if err != nil {
			return
		}
		deliveries, revision := make([]delivery, len(batch)), int64(0)
		for i, d := range batch {
			deliveries[i] = delivery{Seq: d.Seq, Frame: d.JSON}
			if d.Frame.Terminal() {
				// The end of a request never overtakes its edit.
				deliveries[i].Changed, revision = k.hasChanged(d.Frame.ID), k.update(ctx)
			}
		}
		k.send(ctx, object{"type": "frames", "deliveries": deliveries, "revision": revision})
	}
}

func (k *socket) hasChanged(request string) bool {
	return slices.ContainsFunc(k.file.Document.Info().Actions, func(a document.Action) bool { return a.ID == request })
}

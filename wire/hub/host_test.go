package hub_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/hub"
	"htmlclay/wire/sse"
)

const file = "/home/a/page.htmlclay"

var (
	process = hub.Caller{Resolve: func(named string) (string, bool) { return named, strings.HasPrefix(named, "/home/") }}
	page    = hub.Caller{Page: true, Resolve: func(named string) (string, bool) { return file, named == "" }}
)

// host is a hub on a fake clock, whose HTTP methods are called directly.
type host struct {
	*hub.Hub
	t         *testing.T
	attachErr error
	mu        sync.Mutex
	hooks     []string
}

func run(t *testing.T, test func(t *testing.T, h *host)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		// Each test's clock starts afresh, and must catch up with the numbers that earlier tests used.
		time.Sleep(time.Until(time.UnixMilli(wire.NextSeq())))
		h := &host{t: t}
		note := func(hook string, r hub.Request) {
			h.Status(r.File) // would hang if the hub held its lock
			h.mu.Lock()
			defer h.mu.Unlock()
			h.hooks = append(h.hooks, fmt.Sprint(hook, " ", r.ID, " ", r.Edits))
		}
		h.Hub = hub.New(hub.Hooks{
			Attaching: func(string) error { return h.attachErr },
			Began:     func(r hub.Request) { note("began", r) },
			Ending:    func(r hub.Request, _ wire.Frame) { note("ending", r) },
		})
		h.DivideLimits(100)
		defer h.Close()
		test(t, h)
	})
}

func (h *host) expectHooks(want ...string) {
	h.t.Helper()
	synctest.Wait()
	h.mu.Lock()
	defer h.mu.Unlock()
	expect(h.t, h.hooks, want...)
	h.hooks = nil
}

func (h *host) post(caller hub.Caller, query, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "/_/wire/send?"+query, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response := httptest.NewRecorder()
	h.ServeSend(response, request, caller)
	return response
}

// parse reads "TYPE ID [TEXT]".
func parse(short string) wire.Frame {
	words := append(strings.SplitN(short, " ", 3), "")
	return wire.Frame{Type: wire.TypePrefix + words[0], ID: words[1], Text: words[2], File: file}
}

func brief(f wire.Frame) string {
	return strings.TrimSpace(strings.TrimPrefix(f.Type, wire.TypePrefix) + " " + f.ID + " " + f.Text)
}

// send posts frames as a program, and gives the last receipt.
func (h *host) send(frames ...string) (receipt wire.Receipt) {
	h.t.Helper()
	for _, short := range frames {
		response := h.post(process, "", string(wire.JSON(parse(short))))
		if json.Unmarshal(response.Body.Bytes(), &receipt) != nil || !receipt.OK {
			h.t.Errorf("%s was answered %s", short, response.Body)
		}
	}
	return receipt
}

// refusal posts a frame as a program, and gives the code and message that it is refused with.
func (h *host) refusal(short string) string {
	var receipt wire.Receipt
	response := h.post(process, "", string(wire.JSON(parse(short))))
	if json.Unmarshal(response.Body.Bytes(), &receipt) != nil || receipt.OK || receipt.Delivered != 0 || receipt.Refused == nil {
		return "not refused: " + response.Body.String()
	}
	return receipt.Refused.Code + ": " + receipt.Refused.Message
}

func (h *host) batch(s *stream, items ...wire.Item) (receipt wire.BatchReceipt) {
	h.t.Helper()
	response := h.post(process, "session="+s.session(), string(wire.JSON(wire.Batch{Items: items})))
	if json.Unmarshal(response.Body.Bytes(), &receipt) != nil || len(receipt.Seqs) != len(items) {
		h.t.Fatalf("the batch was answered %s", response.Body)
	}
	return receipt
}

func item(n int, short string) wire.Item { return wire.Item{N: n, Frame: parse(short)} }

// stream is a response in progress.
type stream struct {
	*httptest.ResponseRecorder
	t     *testing.T
	mu    sync.Mutex
	leave context.CancelFunc
	// stall, while it is open, holds up writes.
	stall          chan struct{}
	ended, aborted bool
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	stall := s.stall
	s.mu.Unlock()
	if stall != nil {
		<-stall
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ResponseRecorder.Write(p)
}

func (h *host) get(serve func(http.ResponseWriter, *http.Request, hub.Caller), caller hub.Caller, query string) *stream {
	ctx, leave := context.WithCancel(h.t.Context())
	s := &stream{ResponseRecorder: httptest.NewRecorder(), t: h.t, leave: leave}
	go func() {
		defer func() { s.ended, s.aborted = true, recover() != nil }()
		serve(s, httptest.NewRequestWithContext(ctx, http.MethodGet, "/?"+query+"&file="+file, nil), caller)
	}()
	synctest.Wait()
	return s
}

func (h *host) subscribe(query string) *stream { return h.get(h.ServeSubscribe, process, query) }

func (s *stream) session() string { return s.Header().Get(wire.SessionHeader) }

func (s *stream) close() {
	s.leave()
	synctest.Wait()
}

// text takes what has been written since the last call.
func (s *stream) text() string {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.Body.Reset()
	return s.Body.String()
}

// frames takes the new frames in brief, and named events by their name.
func (s *stream) frames() (frames []string) {
	for reader := sse.NewReader(bytes.NewBufferString(s.text())); ; {
		event, err := reader.Next()
		if err != nil {
			return frames
		}
		var frame wire.Frame
		if event.Name == "" && json.Unmarshal(event.Data, &frame) == nil {
			event.Name = brief(frame)
		}
		frames = append(frames, event.Name)
	}
}

func (s *stream) expect(want ...string) {
	s.t.Helper()
	expect(s.t, s.frames(), want...)
}

type reader interface {
	Next(context.Context) ([]hub.Delivery, error)
}

func expectQueued(t *testing.T, r reader, want ...string) {
	t.Helper()
	frames, _ := queued(r)
	expect(t, frames, want...)
}

// queued takes what a follower or a responder has waiting.
func queued(s reader) (frames []string, last int64) {
	synctest.Wait()
	now, cancel := context.WithCancel(context.Background())
	cancel()
	deliveries, _ := s.Next(now)
	for _, d := range deliveries {
		frames, last = append(frames, brief(d.Frame)), d.Seq
	}
	return frames, last
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %.300q, want %.300q", got, want)
	}
}

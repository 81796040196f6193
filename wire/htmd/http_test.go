package htmd_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"htmlclay/wire/htmd"
)

func fetch(t *testing.T, handler http.HandlerFunc) *http.Response {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func serving(format htmd.Format, text iter.Seq2[string, error]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_ = htmd.Serve(w, r, format, htmd.StreamText(text, htmd.TextOptions{}))
	}
}

func TestServeAndReadResponse(t *testing.T) {
	for format, contentType := range map[htmd.Format]string{
		htmd.Auto:  "text/event-stream; charset=utf-8",
		htmd.JSONL: "application/x-ndjson; charset=utf-8",
	} {
		response := fetch(t, serving(format, sequence("a", "b")))
		if h := response.Header; h.Get("Content-Type") != contentType || h.Get("Cache-Control") != "no-cache" {
			t.Errorf("headers: %v", h)
		}
		if events, err := collect(htmd.ReadResponse(t.Context(), response, htmd.Auto)); len(events) != 6 || err != nil {
			t.Errorf("%s: %d events, %v", contentType, len(events), err)
		}
	}
}

func TestServeBreaksOffAfterAnError(t *testing.T) {
	response := fetch(t, serving(htmd.SSE, htmd.Chunks(iotest.ErrReader(errors.New("no credit")))))
	events, err := collect(htmd.ReadResponse(t.Context(), response, htmd.Auto))
	if len(events) != 3 || events[2].Message != "no credit" || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %+v, %v", events, err)
	}
}

func TestLeavingStopsTheServersSource(t *testing.T) {
	stopped := make(chan struct{})
	response := fetch(t, serving(htmd.SSE, func(yield func(string, error) bool) {
		for yield("more", nil) {
			continue
		}
		close(stopped)
	}))
	for event, err := range htmd.ReadResponse(t.Context(), response, htmd.Auto) {
		if err != nil {
			t.Fatal(err)
		}
		if event.Type == htmd.TypeStream {
			break
		}
	}
	<-stopped
}

func TestCancellingEndsABlockedRead(t *testing.T) {
	response := fetch(t, func(w http.ResponseWriter, r *http.Request) {
		serving(htmd.SSE, func(func(string, error) bool) { <-r.Context().Done() })(w, r)
	})
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	bored := errors.New("bored")
	var last error
	for event, err := range htmd.ReadResponse(ctx, response, htmd.Auto) {
		if last = err; event.Type == htmd.TypeRegion {
			go cancel(bored)
		}
	}
	if !errors.Is(last, bored) {
		t.Errorf("got %v", last)
	}
}

func TestResponseRules(t *testing.T) {
	for _, c := range []struct {
		code                      int
		status, contentType, want string
	}{
		{200, "200 OK", "Text/Event-Stream", "<nil>"},
		{200, "200 OK", "text/plain", "wire message 1 is not valid JSON: invalid character 'd' at start of value"},
		{503, "503 Back Soon", "", "HTTP 503 Back Soon"},
		{404, "404", "", "HTTP 404"},
		{204, "204 No Content", "", "HTTP 204 response has no body"},
	} {
		response := &http.Response{
			StatusCode: c.code, Status: c.status, Header: http.Header{"Content-Type": {c.contentType}},
			Body: io.NopCloser(strings.NewReader("data: " + chunk("a") + "\n\n")),
		}
		if _, err := collect(htmd.ReadResponse(t.Context(), response, htmd.Auto)); fmt.Sprint(err) != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

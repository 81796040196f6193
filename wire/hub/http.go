package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/sse"
)

const (
	maxObservers = 8
	maxCommand   = 1024
)

// Caller is who sent an HTTP request. The host has already run its guard.
type Caller struct {
	// Page is set for a browser, and unset for a program.
	Page bool
	// Resolve gives the registered file that the caller means. A program names it; for a page, named is empty.
	Resolve func(named string) (file string, ok bool)
}

func (c Caller) resolve(named string) (string, bool) {
	if c.Page {
		named = ""
	}
	return c.Resolve(named)
}

// ServeSend answers POST /_/wire/send.
func (h *Hub) ServeSend(w http.ResponseWriter, r *http.Request, caller Caller) {
	media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if media != "application/json" && !strings.HasSuffix(media, "+json") {
		writeError(w, http.StatusUnsupportedMediaType, "expected application/json")
		return
	}
	session, limit, from := "", int64(wire.MaxFrame), wire.FromPage
	if !caller.Page {
		session, from = r.URL.Query().Get(wire.SessionParam), wire.FromProcess
	}
	if session != "" {
		limit = wire.MaxBatch
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		writeError(w, http.StatusRequestEntityTooLarge, wire.ErrTooLarge.Error())
		return
	}
	if err != nil {
		writeError(w, http.StatusBadRequest, "could not read body")
		return
	}
	if session != "" {
		h.serveBatch(w, session, body)
		return
	}
	frame, err := wire.Parse(body)
	if err != nil {
		writeError(w, parseStatus(err), err.Error())
		return
	}
	file, ok := caller.resolve(frame.File)
	if !ok {
		writeError(w, http.StatusNotFound, "unknown file")
		return
	}
	writeJSON(w, http.StatusOK, h.send(file, frame, from))
}

// ServeSubscribe answers GET /_/wire/subscribe, and returns when the stream ends.
func (h *Hub) ServeSubscribe(w http.ResponseWriter, r *http.Request, caller Caller) {
	query := r.URL.Query()
	handles, mode := query.Get("role") == "handler", cmp.Or(query.Get("mode"), wire.ModeRaw)
	if handles && caller.Page {
		refuse(w, http.StatusForbidden)
		return
	}
	if handles && mode != wire.ModeRaw && mode != wire.ModeJSONL {
		writeError(w, http.StatusBadRequest, "invalid handler mode")
		return
	}
	file, ok := caller.resolve(query.Get("file"))
	if !ok {
		refuse(w, http.StatusNotFound)
		return
	}
	after, err := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("lastEventId")), 10, 64)
	resumes := err == nil
	if !handles {
		h.serveObserver(w, r, file, caller.Page, resumes, after)
		return
	}

	command := wire.Cut(strings.ToValidUTF8(cmp.Or(query.Get("command"), "a program"), "\uFFFD"), maxCommand)
	a, s, status := h.attach(file, application{
		Handler: Handler{Command: command, Since: time.Now(), Mode: mode},
		session: query.Get(wire.SessionParam), resumes: resumes, after: after,
	})
	if status != 0 {
		refuse(w, status)
		return
	}
	defer h.streamEnded(a, s)
	h.hooks.Changed()
	if a.knowsSession {
		w.Header().Set(wire.SessionHeader, a.session)
	}
	if s.serveFrames(r.Context(), s.start(w)) && a.knowsSession {
		// It hangs up once its requests have stopped, which tells us so even if the site can no longer take its posts.
		select {
		case <-r.Context().Done():
		case <-a.gone:
		}
	}
}

func (h *Hub) serveObserver(w http.ResponseWriter, r *http.Request, file string, page, resumes bool, after int64) {
	s, status := h.observe(file, resumes, after)
	if status != 0 {
		refuse(w, status)
		return
	}
	defer s.Close()
	stream := s.start(w)
	if page {
		// An EventSource that has had an id presents it when it reconnects, even if no frame came.
		_ = stream.Event("cursor", s.cursor, fmt.Appendf(nil, `{"seq":%d}`, s.cursor)) // the next write reports a failure
	}
	s.serveFrames(r.Context(), stream)
}

// observe adds an observer, or gives the status that refuses it.
func (h *Hub) observe(file string, resumes bool, after int64) (*Subscription, int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, http.StatusServiceUnavailable
	}
	c := h.channel(file)
	if c.observers() >= maxObservers {
		return nil, http.StatusTooManyRequests
	}
	s := h.subscribe(c, observing, after)
	if resumes {
		s.cursor = after
		s.replay(func(e *entry) bool { return e.Frame.Terminal() || e.Frame.Answers() })
	}
	return s, 0
}

func (s *Subscription) start(w http.ResponseWriter) *sse.Writer {
	w.Header().Set(wire.CursorHeader, strconv.FormatInt(s.cursor, 10))
	return sse.Start(w)
}

func (s *Subscription) serveFrames(ctx context.Context, stream *sse.Writer) (dismissed bool) {
	err := s.pump(ctx, stream, stream.Keepalive, func(e *entry) error { return stream.Event("", e.Seq, e.JSON) })
	reason, dismissed := errors.AsType[dismissal](err)
	return dismissed && stream.Event(wire.EventDismissed, 0, wire.JSON(wire.Dismissal{Reason: string(reason)})) == nil && stream.Flush() == nil
}

// pump writes the subscription's entries until either side ends, and says why.
func (s *Subscription) pump(ctx context.Context, stream *sse.Writer, keepalive func() error, write func(*entry) error) error {
	ticker := time.NewTicker(sse.KeepaliveEvery)
	defer ticker.Stop()
	for {
		entries, ended := s.take()
		for _, e := range entries {
			if err := write(e); err != nil {
				return err
			}
		}
		if err := cmp.Or(stream.Flush(), ended); err != nil {
			return err
		}
		select {
		case <-s.ready:
		case <-ticker.C:
			if err := keepalive(); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func parseStatus(err error) int {
	if errors.Is(err, wire.ErrTooLarge) {
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}

func refuse(w http.ResponseWriter, status int) { http.Error(w, http.StatusText(status), status) }

var errorCodes = map[int]string{
	http.StatusUnsupportedMediaType:  "unsupported-type",
	http.StatusRequestEntityTooLarge: "too-large",
	http.StatusNotFound:              "not-found",
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, struct {
		OK    bool   `json:"ok"`
		Error string `json:"error"`
		Msg   string `json:"msg"`
		Code  string `json:"code,omitempty"`
	}{Error: message, Msg: message, Code: errorCodes[status]})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(append(wire.JSON(body), '\n')) // a caller that has left needs no answer
}

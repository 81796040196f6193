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

	"htmlclay/wire"
	"htmlclay/wire/sse"
)

// Caller is who sent an HTTP request. The host has already run its guard.
type Caller struct {
	// Page is set for a browser, and unset for a program.
	Page bool
	// Resolve gives the registered file that the caller means. A program names it; for a page, named is empty.
	Resolve func(named string) (file string, ok bool)
	// Places may be nil. Then a handler stays with its path.
	Places Places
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
	writeJSON(w, http.StatusOK, h.send(stamp(frame, file, from)))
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
	after, err := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("lastEventId")), 10, 64)
	from := position{resumes: err == nil, after: after}
	if handles && from.resumes && forward(w, query, caller.Places) {
		return
	}
	file, ok := caller.resolve(query.Get("file"))
	if !ok {
		refuse(w, http.StatusNotFound)
		return
	}
	if handles {
		if caller.Places != nil {
			w.Header().Set(wire.PlaceHeader, caller.Places.Identity(file))
		}
		h.serveHandler(w, r, Handler{Path: file, Mode: mode}, from)
	} else {
		h.serveObserver(w, r, file, caller.Page, from)
	}
}

func (h *Hub) serveObserver(w http.ResponseWriter, r *http.Request, file string, page bool, from position) {
	s, err := h.observe(file, from)
	if err != nil {
		refuse(w, subscribeStatus(err))
		return
	}
	defer s.Close()
	stream := startStream(w, s.queue)
	if cursor := s.queue.cursor; page {
		// An EventSource that has had an id presents it when it reconnects, even if no frame came.
		_ = stream.Event("cursor", cursor, fmt.Appendf(nil, `{"seq":%d}`, cursor)) // the next write reports a failure
	}
	_ = serveFrames(r.Context(), stream, s.queue) // an observer's stream ends in the same way for any cause
}

func startStream(w http.ResponseWriter, q *queue) *sse.Writer {
	w.Header().Set(wire.CursorHeader, strconv.FormatInt(q.cursor, 10))
	return sse.Start(w)
}

// serveFrames streams the queue's frames until either side ends, and says why. A dismissal is passed on to the reader.
func serveFrames(ctx context.Context, stream *sse.Writer, q *queue) error {
	err := pump(ctx, q, stream, stream.Keepalive, func(d Delivery) error { return stream.Event("", d.Seq, d.JSON) })
	if _, ok := errors.AsType[dismissal](err); ok {
		return cmp.Or(writeDismissal(stream, err), err)
	}
	return err
}

// pump writes the queue's frames until either side ends, and says why.
func pump(ctx context.Context, q *queue, stream *sse.Writer, keepalive func() error, write func(Delivery) error) error {
	err := stream.Flush()
	for err == nil {
		wait, cancel := context.WithTimeout(ctx, sse.KeepaliveEvery)
		var deliveries []Delivery
		deliveries, err = q.next(wait)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			err = keepalive()
		}
		for _, d := range deliveries {
			if err := write(d); err != nil {
				return err
			}
		}
		err = cmp.Or(err, stream.Flush())
	}
	return err
}

func subscribeStatus(err error) int {
	switch {
	case errors.Is(err, ErrTaken):
		return http.StatusConflict
	case errors.Is(err, errTooManyObservers):
		return http.StatusTooManyRequests
	}
	return http.StatusServiceUnavailable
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

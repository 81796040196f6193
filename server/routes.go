package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"htmlclay/assets/pages"
	"htmlclay/server/atomicfile"
	"htmlclay/server/compat"
	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// siteRoutes serves the hostname of a folder.
func (s *Server) siteRoutes() http.Handler {
	e := newRouter()
	e.GET("/_/clay.js", s.serveRuntime)
	e.GET("/_/plain.js", s.servePlainRuntime)
	e.GET("/_/pause.js", s.script()) // see early/first-paint.ts
	e.GET("/_/parts/:name", s.servePart)
	e.GET("/_/proof", s.serveProof, onlyOwnSockets)
	s.addCarryRoutes(e)
	e.GET("/_/socket", s.serveSocket, onlyOwnSockets)

	e.GET("/_/meta", serveCapabilities)
	e.GET("/_/meta/:token", s.withTicket(s.serveMeta))
	e.GET("/_/read/:token", s.withTicket(serveRead))
	e.POST("/_/save", s.withTicket(serveSave), onlyOwnPages)
	e.POST("/_/save/:token", s.withTicket(serveSave), onlyOwnPages)
	e.POST("/_/upload/:token", s.withTicket(s.serveUpload), onlyOwnPages)
	e.GET("/_/export/:token", s.withTicket(s.serveOwnExport))
	e.GET("/_/uploads/*", s.serveUploaded)
	e.GET("/_/versions/:token", s.withTicket(s.serveVersions))
	e.GET("/_/version/:token/:name", s.withTicket(s.serveVersion))
	e.POST("/_/restore/:token/:name", s.withTicket(s.serveRestore), onlyOwnPages)
	e.POST("/_/workspace-request/:token", s.withTicket(denyTrust), onlyOwnPages)

	e.GET("/_/sync", s.serveSync, onlyOwnPages)
	e.POST("/_/sync", s.serveRelay, onlyOwnPages)
	e.GET("/_/sync/worker.js", s.script("sync-worker.js"))
	e.GET("/_/live-sync/stream", s.serveSync, onlyOwnPages)
	e.POST("/_/live-sync/save", s.serveRelay, onlyOwnPages)

	e.GET("/_/wire/subscribe", s.serveWire(s.subscribe), onlyOwnPagesAndPrograms)
	e.POST("/_/wire/send", s.serveWire(s.Hub.ServeSend), onlyOwnPagesAndPrograms)
	e.GET("/_/wire/answer", s.serveWire(s.Hub.ServeAnswer), onlyOwnPagesAndPrograms)

	e.Any("/_/*", func(echo.Context) error { return echo.ErrNotFound })
	e.Match([]string{http.MethodGet, http.MethodHead}, "/*", s.servePath)
	return e
}

func newRouter() *echo.Echo {
	e := echo.New()
	e.HTTPErrorHandler = writeError
	e.Pre(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.Response().Header().Set("Cache-Control", "no-store")
			return next(c)
		}
	})
	return e
}

type anchorKey struct{}

func withAnchor(r *http.Request, anchor string) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), anchorKey{}, anchor))
}

// anchorOf is the folder, or the loose file, whose hostname the request came to.
func anchorOf(r *http.Request) string {
	anchor, _ := r.Context().Value(anchorKey{}).(string)
	return anchor
}

var errorCodes = map[int]string{
	http.StatusBadRequest:            "bad-request",
	http.StatusUnauthorized:          "unauthorized",
	http.StatusForbidden:             "forbidden",
	http.StatusNotFound:              "not-found",
	http.StatusRequestEntityTooLarge: "too-large",
	http.StatusUnsupportedMediaType:  "unsupported-type",
	http.StatusUnprocessableEntity:   "invalid-document",
}

var errorStatuses = []struct {
	cause  error
	status int
}{
	{compat.ErrEmpty, http.StatusBadRequest},
	{compat.ErrNotADocument, http.StatusBadRequest},
	{compat.ErrCutOff, http.StatusBadRequest},
	{compat.ErrBadRelay, http.StatusBadRequest},
	{compat.ErrRelayNeedsOne, http.StatusBadRequest},
	{compat.ErrBadVersionName, http.StatusBadRequest},
	{compat.ErrVersionNotFound, http.StatusNotFound},
	{compat.ErrRelayNoPage, http.StatusUnprocessableEntity},
	{document.ErrUnknownBase, http.StatusConflict},
	{document.ErrClosed, http.StatusUnauthorized},
	{document.ErrGone, http.StatusNotFound},
	{history.ErrDamaged, http.StatusGone},
	{history.ErrNoVersion, http.StatusNotFound},
	{document.ErrBeingWritten, http.StatusConflict},
	{atomicfile.ErrBusy, http.StatusConflict},
	{document.ErrTooLarge, http.StatusRequestEntityTooLarge},
	{merge.ErrTooDeep, http.StatusUnprocessableEntity},
}

func statusOf(err error) (status int, msg string) {
	if known, ok := errors.AsType[*echo.HTTPError](err); ok {
		msg, _ = known.Message.(string)
		return known.Code, msg
	}
	for _, known := range errorStatuses {
		if errors.Is(err, known.cause) {
			return known.status, err.Error()
		}
	}
	return http.StatusInternalServerError, err.Error()
}

func writeError(err error, c echo.Context) {
	status, msg := statusOf(err)
	if status == http.StatusInternalServerError {
		// The route's pattern, because the path can hold a token.
		slog.Warn("request failed", "route", c.Path(), "error", err)
	}
	if r := c.Request(); !c.Response().Committed && r.Header.Get("Sec-Fetch-Dest") == "document" {
		writeNotice(c.Response(), status, pages.NoticeData{Title: "That didn't work", Text: msg, HomeURL: homeOf(r)})
	}
	if !c.Response().Committed {
		body := control.Failed(msg)
		body.Code = errorCodes[status]
		_ = c.JSON(status, body)
	}
}

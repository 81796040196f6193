package server

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/compat"
	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

const maxSave = 50 << 20

func serveSave(c echo.Context, f *workspace.File, ticket site.Ticket) error {
	r := c.Request()
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); strings.HasSuffix(mediaType, "json") {
		return echo.NewHTTPError(http.StatusUnsupportedMediaType, "send the document as text, not JSON")
	}
	body, err := readBody(c, maxSave, "body too large (max 50MB)")
	if err != nil {
		return err
	}
	answer, err := f.Clients.Save(compat.Post{Body: f.WithoutOurHost(body), Ticket: ticket, IfMatch: r.Header["If-Match"], SaveID: r.Header.Get("Save-ID")})
	if answer.Stale {
		return c.JSON(http.StatusPreconditionFailed, answer)
	}
	return reply(c, answer, err)
}

// readBody refuses a body over the limit, before reading it when its length is declared.
func readBody(c echo.Context, limit int64, tooLarge string) ([]byte, error) {
	r := c.Request()
	if r.ContentLength > limit {
		return nil, echo.NewHTTPError(http.StatusRequestEntityTooLarge, tooLarge)
	}
	document.MakeRoom(int(r.ContentLength))
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	_, err := io.Copy(body, http.MaxBytesReader(c.Response().Writer, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, echo.NewHTTPError(http.StatusRequestEntityTooLarge, tooLarge)
	}
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "the body was cut off; send it again")
	}
	return body.Bytes(), nil
}

func serveRead(c echo.Context, f *workspace.File, _ site.Ticket) error {
	state, err := f.Document.Current()
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "text/html; charset="+state.Encoding.Name(), state.Raw)
}

func serveCapabilities(c echo.Context) error { return c.JSON(http.StatusOK, compat.Ours) }

func (s *Server) serveMeta(c echo.Context, f *workspace.File, _ site.Ticket) error {
	facts := compat.Facts{Path: s.Sites.Relative(f.Path), AbsolutePath: f.Path, MaxUpload: maxUpload}
	if handler := s.Hub.Status(f.Path).Handler; handler != nil {
		facts.WireMode = handler.Mode
	}
	meta, err := f.Clients.Meta(facts)
	return reply(c, meta, err)
}

// denyTrust answers a page that asks to have its folder trusted. Only the person can do that.
func denyTrust(c echo.Context, _ *workspace.File, _ site.Ticket) error {
	answer := control.Failed("denied")
	answer.Msg = "A page can't trust its own folder. Use the tray, or run: htmlclay trust FOLDER"
	return c.JSON(http.StatusOK, answer)
}

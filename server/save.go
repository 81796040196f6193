package server

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/markup"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

const (
	maxSave   = 50 << 20
	maxSaveID = 128
)

func serveSave(c echo.Context, f *workspace.File, ticket site.Ticket) error {
	r := c.Request()
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); strings.HasSuffix(mediaType, "json") {
		return echo.NewHTTPError(http.StatusUnsupportedMediaType, "send the document as text, not JSON")
	}
	body, err := readBody(c, maxSave, "body too large (max 50MB)")
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return echo.NewHTTPError(http.StatusBadRequest, "empty body")
	}
	editors, relayedAt := f.Feed.Audience()
	post := document.Post{
		Text:     markup.Strip(bytes.TrimPrefix(body, []byte("\uFEFF"))),
		Tab:      ticket.Tab,
		Served:   ticket.Served,
		Streamed: editors > 0,
		Relayed:  editors > 1 && !relayedAt.IsZero(),
	}
	if tags, sent := r.Header["If-Match"]; sent {
		post.IfMatch = new(strings.Join(tags, ","))
	}
	if id := r.Header.Get("Save-ID"); len(id) <= maxSaveID {
		post.SaveID = id
	}
	posted, err := f.Document.Post(post)
	if err != nil {
		return err
	}
	if posted.Stale {
		return refuseStale(c, f, posted)
	}
	answer := control.Success("Saved")
	answer.Etag, answer.SaveID = posted.Etag, posted.SaveID
	if posted.Conflicts > 0 {
		answer.MsgType = "warning"
		answer.Msg = "Saved. The same words were changed outside this tab: yours were kept, and the other version is in the history."
	}
	return c.JSON(http.StatusOK, answer)
}

func refuseStale(c echo.Context, f *workspace.File, posted document.Posted) error {
	answer := struct {
		control.Outcome
		ChangedBy string `json:"changedBy,omitempty"`
	}{Outcome: control.Failed(filepath.Base(f.Path) + " has changed since this tab last saw it, so nothing was saved")}
	answer.Code, answer.Etag, answer.SaveID = "conflict", posted.Etag, posted.SaveID
	if posted.ByTab {
		answer.ChangedBy = "another-tab"
	}
	return c.JSON(http.StatusPreconditionFailed, answer)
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

type capabilities struct {
	Spec       int      `json:"spec"`
	Extensions []string `json:"extensions"`
}

var ourCapabilities = capabilities{Spec: 1, Extensions: []string{"conditional", "receipts", "sync", "sync-worker", "upload", "wire"}}

func serveCapabilities(c echo.Context) error { return c.JSON(http.StatusOK, ourCapabilities) }

type fileFacts struct {
	Path         string `json:"path"`
	AbsolutePath string `json:"absolutePath"`
	Name         string `json:"name"`
	Size         int    `json:"size"`
	LastModified string `json:"lastModified"`
}

type documentFacts struct {
	fileFacts
	Etag         string         `json:"etag"`
	SaveID       string         `json:"saveId,omitempty"`
	Upload       map[string]any `json:"upload"`
	WireBudgetMs int            `json:"wireBudgetMs"`
	WireMode     string         `json:"wireMode,omitempty"`
}

func (s *Server) serveMeta(c echo.Context, f *workspace.File, _ site.Ticket) error {
	state, err := f.Document.Current()
	if err != nil {
		return err
	}
	info := f.Document.Info()
	facts := documentFacts{
		fileFacts: fileFacts{
			Path:         s.Sites.Relative(f.Path),
			AbsolutePath: f.Path,
			Name:         filepath.Base(f.Path),
			Size:         len(state.Raw),
			LastModified: info.Modified.UTC().Format(time.RFC3339),
		},
		Etag:         state.Etag,
		SaveID:       info.SaveID,
		Upload:       map[string]any{"allowed": true, "maxBytes": maxUpload},
		WireBudgetMs: 300_000,
	}
	if handler := s.Hub.Status(f.Path).Handler; handler != nil {
		facts.WireMode = handler.Mode
	}
	return c.JSON(http.StatusOK, struct {
		capabilities
		fileFacts
		Document documentFacts `json:"document"`
	}{ourCapabilities, facts.fileFacts, facts})
}

// denyTrust answers a page that asks to have its folder trusted. Only the person can do that.
func denyTrust(c echo.Context, _ *workspace.File, _ site.Ticket) error {
	answer := control.Failed("denied")
	answer.Msg = "A page can't trust its own folder. Use the tray, or run: htmlclay trust FOLDER"
	return c.JSON(http.StatusOK, answer)
}

package server

import (
	"cmp"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/data"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

// The data API. Its routes are /_/api/PATH, and a page's own address with ?data=RULES.

const dataRoute = "/_/api/"

// dataError is a no of the data API, whose answers have a shape of their own.
type dataError struct {
	status int
	Title  string `json:"error"`
	Why    string `json:"message"`
}

func (r *dataError) Error() string { return r.Why }

var errNoSuchPage = &dataError{http.StatusNotFound, "Not Found", "there is no such page in an open folder; give its path as in the page's address"}

// pageOfData returns the path of the address whose data a request asks for, if it does.
func pageOfData(r *http.Request) (urlPath string, asks bool) {
	if !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodPost}, r.Method) {
		return "", false
	}
	if strings.HasPrefix(r.URL.EscapedPath(), "/_/") {
		return strings.TrimPrefix(r.URL.Path, dataRoute[:len(dataRoute)-1]), strings.HasPrefix(r.URL.EscapedPath(), dataRoute)
	}
	isOfPage := strings.HasSuffix(r.URL.Path, "/") || slices.ContainsFunc(strings.Split(r.URL.Path, "/"), site.IsDocument)
	return r.URL.Path, isOfPage && len(rulesParameters(r)) > 0
}

// rulesParameters are still escaped. net/url would drop one that holds a semicolon.
func rulesParameters(r *http.Request) (values []string) {
	for pair := range strings.SplitSeq(r.URL.RawQuery, "&") {
		if name, value, _ := strings.Cut(pair, "="); name == "data" {
			values = append(values, value)
		}
	}
	return values
}

func rulesOf(r *http.Request) (string, error) {
	values := rulesParameters(r)
	if len(values) == 0 {
		return "", nil
	}
	rules, err := url.QueryUnescape(values[0])
	if err != nil || len(values) > 1 || strings.TrimSpace(rules) == "" {
		return "", &dataError{http.StatusBadRequest, string(data.BadRules), `give one URL-encoded data parameter that is not empty, as in ?data={title:"h1"}`}
	}
	return rules, nil
}

// dataRoutes answers on a folder's hostname and, for local programs, on the bare address.
func (s *Server) dataRoutes() http.Handler {
	e := newRouter()
	e.Any("/*", withDataErrors(func(c echo.Context) error {
		r := c.Request()
		urlPath, _ := pageOfData(r)
		path, err := s.pageAt(anchorOf(r), urlPath)
		if err == nil && r.Method == http.MethodPost {
			err = s.mayWriteData(r, path)
		}
		if err != nil {
			return err
		}
		writer := "a program over HTTP"
		if isPage(r) {
			writer = "a page's script"
		}
		return s.serveData(c, path, writer)
	}))
	return e
}

// serveDataOfFile is the same for the command line, which names any page by its path.
func (s *Server) serveDataOfFile(c echo.Context) error {
	path := c.QueryParam("file")
	if !filepath.IsAbs(path) {
		return badRequest("give the file's whole path")
	}
	if s.File(workspace.Resolved(path)) == nil {
		if _, err := s.Sites.Document(path); err != nil {
			return badRequest(err.Error())
		}
	}
	return s.serveData(c, workspace.Resolved(path), cmp.Or(c.QueryParam("writer"), "htmlclay data"))
}

// pageAt finds the page that a GET of this path would serve. With no anchor, any open folder will do.
func (s *Server) pageAt(anchor, urlPath string) (string, error) {
	if anchor == "" {
		anchors := slices.Concat(s.Sites.Trusted(), s.Sites.Folders())
		for _, f := range s.Files() {
			anchors = append(anchors, f.Anchor)
		}
		// A folder in home and one elsewhere can have the same addresses. Then the open file is meant.
		isAt := func(f *workspace.File) bool {
			located, err := s.Sites.Locate(f.Anchor, urlPath)
			return err == nil && located == f.Path
		}
		if files := s.Files(); slices.ContainsFunc(files, isAt) {
			return files[slices.IndexFunc(files, isAt)].Path, nil
		}
		i := slices.IndexFunc(anchors, func(anchor string) bool {
			located, err := s.Sites.Locate(anchor, urlPath)
			return anchor != "" && err == nil && s.Sites.MayLoad(anchor, located)
		})
		if i < 0 {
			return "", errNoSuchPage
		}
		anchor = anchors[i]
	}
	if located, err := s.Sites.LocateFor(anchor, urlPath); err == nil {
		if f := s.File(located); f != nil && f.Anchor == anchor { // also while its file is missing
			return f.Path, nil
		}
	}
	switch path, err := s.ReachFor(anchor, urlPath); {
	case errors.Is(err, site.ErrOutOfReach):
		return "", &dataError{http.StatusForbidden, "read-access-required", err.Error()}
	case err != nil || !site.IsDocument(path) || !isFile(path):
		return "", errNoSuchPage
	default:
		return path, nil
	}
}

func (s *Server) mayWriteData(r *http.Request, path string) error {
	if s.File(path) == nil && (!site.IsClay(path) || !s.Sites.IsTrusted(path)) {
		return &dataError{http.StatusForbidden, "Not writable", "the file is not open; open it first, with `htmlclay open FILE`"}
	}
	if f, _ := s.redeem(r, r.Header.Get("Save-Token")); isPage(r) && (f == nil || f.Path != path) {
		return &dataError{http.StatusForbidden, "Not writable", "a page must send the savetoken of the file that it writes, as the header Save-Token"}
	}
	return nil
}

func (s *Server) serveData(c echo.Context, path, writer string) error {
	rules, err := rulesOf(c.Request())
	if err != nil {
		return err
	}
	var answer workspace.Data
	if c.Request().Method == http.MethodPost {
		answer, err = s.writeData(c, path, workspace.DataWrite{Rules: rules, Writer: writer})
		c.Response().Header().Set("X-HTMLClay-Changed", strconv.FormatBool(answer.Changed))
	} else {
		answer, err = s.ReadData(path, rules)
	}
	if answer.Etag != "" {
		c.Response().Header().Set("Etag", `"`+answer.Etag+`"`)
	}
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Length", strconv.Itoa(len(answer.JSON)))
	return c.JSONBlob(http.StatusOK, answer.JSON)
}

func (s *Server) writeData(c echo.Context, path string, write workspace.DataWrite) (_ workspace.Data, err error) {
	header := c.Request().Header
	if mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type")); mediaType != "application/json" {
		return workspace.Data{}, echo.NewHTTPError(http.StatusUnsupportedMediaType, "send the data with Content-Type: application/json")
	}
	if write.Body, err = readBody(c, data.MaxBody, "the data is larger than 1 MB; send only the keys that change"); err != nil {
		return workspace.Data{}, err
	}
	write.IfMatch = header.Values("If-Match")
	return s.WriteData(path, write)
}

func withDataErrors(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if err == nil || c.Response().Committed {
			return err
		}
		if refusal, is := errors.AsType[*dataError](err); is {
			return c.JSON(refusal.status, refusal)
		}
		if fault, is := errors.AsType[*data.Error](err); is && fault.Kind == data.TooDeep {
			return c.JSON(http.StatusInternalServerError, fault) // as the rule engine's conformance cases have it
		} else if is {
			return c.JSON(http.StatusBadRequest, fault)
		}
		status, message := statusOf(err)
		if errors.Is(err, workspace.ErrStale) {
			status = http.StatusPreconditionFailed
		} else if errors.Is(err, fs.ErrNotExist) {
			status = http.StatusNotFound
		}
		return c.JSON(status, dataError{Title: http.StatusText(status), Why: message})
	}
}

package server

import (
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"htmlclay/assets"
	"htmlclay/server/history"
	"htmlclay/server/lazy"
	"htmlclay/server/markup"
)

// serveRuntime sends the core. A page that names the wire gets that part in the same script, since it may use it at once.
func (s *Server) serveRuntime(c echo.Context) error {
	plugins := strings.Join(c.QueryParams()["plugins"], ",")
	if strings.Contains(plugins, "wire") || strings.Contains(plugins, "ask") {
		return s.script("parts/wire.js", "clay.js")(c)
	}
	return s.script("clay.js")(c)
}

// selfSavingParts are of no use to a plain page.
var selfSavingParts = []string{"parts/editor.js", "parts/saving.js", "parts/undo.js", "parts/viewing.js"}

// servePlainRuntime sends its parts at once to a page whose own policy will forbid loading them later.
func (s *Server) servePlainRuntime(c echo.Context) error {
	if !c.QueryParams().Has("guarded") {
		return s.script("plain.js")(c)
	}
	parts, err := fs.Glob(assets.Dist, "parts/*.js")
	if err != nil {
		return err
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return slices.Contains(selfSavingParts, part) })
	return s.script(append(parts, "plain.js")...)(c)
}

// holdCookie says that the runtime reloads a page while the caret is in a text. See early/keys.ts.
const holdCookie = "htmlclay-hold"

// firstScripts returns what a tab gets ahead of the page's own scripts. Each takes itself out of the DOM as it runs.
func (s *Server) firstScripts(r *http.Request, page []byte, runtime markup.Runtime) (scripts []markup.Script) {
	var names []string
	if len(r.CookiesNamed(holdCookie)) > 0 {
		names = append(names, "early-reloaded.js")
	}
	if r.Header.Get("Sec-Fetch-Dest") == "document" {
		if runtime == markup.OurRuntime && markup.HasVue(page) {
			names = append(names, "early-proxies.js")
		}
		names = append(names, earlyScript(page, runtime))
	}
	for _, name := range names {
		b, _ := bundleOf([]string{name}) // the build has made it
		scripts = append(scripts, markup.Script{Code: string(bytes.TrimSpace(b.with(s.proofFor(r))))})
	}
	return scripts
}

func earlyScript(page []byte, runtime markup.Runtime) string {
	switch {
	case runtime == markup.OtherRuntime && markup.HasPolicy(page):
		return "early-other-guarded.js"
	case runtime == markup.OtherRuntime:
		return "early-other.js"
	case runtime == markup.OurRuntime:
		return "early-self-saving.js"
	case markup.HasPolicy(page) || bytes.Contains(page, []byte("httpEquiv")): // a script may add one
		return "early-guarded.js"
	}
	return "early-plain.js"
}

// serveWorker sends a page's service worker with our lines first. See early/worker.ts.
func serveWorker(c echo.Context, file io.Reader) error {
	code, err := io.ReadAll(io.LimitReader(file, markup.MaxSize))
	if err != nil {
		return err
	}
	first, _ := bundleOf([]string{"early-worker.js"}) // the build has made it
	line, _, _ := bytes.Cut(first.code, []byte("\n")) // so that the worker's lines keep their numbers
	if !strictCode().Match(code) {
		line = bytes.TrimPrefix(line, []byte(`"use strict";`))
	}
	return c.Blob(http.StatusOK, "text/javascript; charset=utf-8", slices.Concat(line, code))
}

var strictCode = lazy.Regexp(`^(?:[\s\x{feff}]|//.*|(?s:/\*.*?\*/))*['"]use strict`)

func (s *Server) servePart(c echo.Context) error { return s.script("parts/" + c.Param("name"))(c) }

type bundle struct {
	code []byte
	etag string
}

func (b bundle) with(proof []byte) []byte { return bytes.Replace(b.code, []byte(proofMark), proof, 1) }

var bundles sync.Map // by the joined names of their files

// script serves bundled files as one script, which browsers revalidate rather than fetch again.
func (s *Server) script(names ...string) echo.HandlerFunc {
	return func(c echo.Context) error {
		b, err := bundleOf(names)
		if err != nil {
			return echo.ErrNotFound
		}
		proof := s.proofFor(c.Request())
		header := c.Response().Header()
		header.Set("Cache-Control", "no-cache")
		header.Set("Content-Type", "text/javascript; charset=utf-8")
		header.Set("Etag", `"`+b.etag+history.Etag(proof)+`"`)
		http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(b.with(proof)))
		return nil
	}
}

func bundleOf(names []string) (b bundle, err error) {
	key := strings.Join(names, "\x00")
	if known, found := bundles.Load(key); found {
		return known.(bundle), nil
	}
	for _, name := range names {
		code, err := fs.ReadFile(assets.Dist, name)
		if err != nil {
			return b, err
		}
		b.code = append(b.code, code...)
	}
	b.etag = history.Etag(b.code)
	bundles.Store(key, b)
	return b, nil
}

package site

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrOutOfReach means that a path is in home, but not in the folder that the page may read.
var ErrOutOfReach = errors.New("outside this page's folder")

// A page loose in home may load these from below it, but not read the rest of home.
var pageAssets = strings.Fields(`.css .js .mjs .wasm .png .jpg .jpeg .gif .webp .avif .svg .ico
	.woff .woff2 .ttf .otf .mp3 .ogg .wav .mp4 .webm`)

// URLPath is the escaped path of the address that serves a file in home.
func (d Dirs) URLPath(path string) string {
	address := url.URL{Path: "/" + d.Relative(path)}
	if address.Path == "/_" || strings.HasPrefix(address.Path, "/_/") {
		// The router matches escaped paths, so this keeps a folder named _ apart from our routes.
		return "/%5F" + address.EscapedPath()[2:]
	}
	return address.EscapedPath()
}

// Relative is path from home, with forward slashes.
func (d Dirs) Relative(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, d.Home)), "/")
}

// Locate maps the decoded path of an address to a path in home, which need not exist.
// Whatever follows a document's name is a route inside that page.
func (d Dirs) Locate(urlPath string) (string, error) {
	path := d.Home
	for segment := range strings.SplitSeq(strings.Trim(urlPath, "/"), "/") {
		if segment == "" {
			continue
		}
		if local, err := filepath.Localize(segment); err != nil || local[0] == '.' {
			return "", fs.ErrNotExist
		}
		path = filepath.Join(path, segment)
		if IsDocument(segment) {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				break
			}
		}
	}
	if d.Servable(path) != nil {
		return "", fs.ErrNotExist
	}
	return path, nil
}

// Reach resolves a located path for a page of the anchor's hostname. The error doesn't tell
// whether a file out of reach exists.
func (d Dirs) Reach(anchor, path string) (string, error) {
	if !d.reaches(anchor, path) {
		return "", ErrOutOfReach
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || d.Servable(resolved) != nil || !d.reaches(anchor, resolved) {
		return "", fs.ErrNotExist
	}
	return resolved, nil
}

func (d Dirs) reaches(anchor, path string) bool {
	if within(anchor, path) {
		return true
	}
	if filepath.Dir(anchor) != d.Home || !IsDocument(anchor) {
		return false
	}
	return slices.Contains(pageAssets, strings.ToLower(filepath.Ext(path)))
}

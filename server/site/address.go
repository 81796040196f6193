package site

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"htmlclay/server/lazy"
)

// ErrOutOfReach means that a path is not in the folder that the page may read.
var ErrOutOfReach = errors.New("not among the files that this page may load")

// A loose page may load these from beside and below it, and nothing else.
var pageAssets = strings.Fields(`.css .js .mjs .wasm .png .jpg .jpeg .gif .webp .avif .svg .ico
	.woff .woff2 .ttf .otf .mp3 .ogg .wav .mp4 .webm`)

var uploadName = lazy.Regexp(`(?:^|/)(assets-[\pL\pN\pM_-]+/[\pL\pN\pM_-]+-[0-9a-f]{32}(?:\.[\pL\pN_-]+)?)$`)

// UploadIn returns the end of a path that names an upload, as in assets-notes/photo-HASH.png, or "".
func UploadIn(path string) string {
	if match := uploadName().FindStringSubmatch(filepath.ToSlash(path)); match != nil {
		return match[1]
	}
	return ""
}

// Top is the folder that the addresses around a path count from: home, or outside it the root.
func (d Dirs) Top(path string) string {
	if Within(d.Home, path) {
		return d.Home
	}
	return filepath.VolumeName(path) + separator
}

// URLPath is the escaped path of the address that serves a file.
func (d Dirs) URLPath(path string) string {
	address := url.URL{Path: "/" + d.Relative(path)}
	if address.Path == "/_" || strings.HasPrefix(address.Path, "/_/") {
		// The router matches escaped paths, so this keeps a folder named _ apart from our routes.
		return "/%5F" + address.EscapedPath()[2:]
	}
	return address.EscapedPath()
}

// Relative is path from its Top, with forward slashes.
func (d Dirs) Relative(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, d.Top(path))), "/")
}

// Locate maps the decoded path of an address on the anchor's hostname to a path, which need not exist.
// Whatever follows a document's name is a route inside that page.
func (d Dirs) Locate(anchor, urlPath string) (string, error) {
	path := d.Top(anchor)
	for segment := range strings.SplitSeq(strings.Trim(urlPath, "/"), "/") {
		if segment == "" {
			continue
		}
		path = filepath.Join(path, segment)
		// The only hidden names with an address are those on the way to the anchor.
		if _, err := filepath.Localize(segment); err != nil || segment == "." || segment[0] == '.' && !Within(path, anchor) {
			return "", fs.ErrNotExist
		}
		if IsDocument(segment) && !IsFolder(path) {
			break
		}
	}
	if d.Servable(path) != nil {
		return "", fs.ErrNotExist
	}
	// A page that shows a route of its own asks for its pictures below that route.
	if upload := UploadIn(urlPath); upload != "" && IsDocument(path) && UploadIn(path) == "" {
		return filepath.Join(filepath.Dir(path), upload), nil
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
	if err != nil || !d.Reaches(anchor, resolved) {
		return "", fs.ErrNotExist
	}
	return resolved, nil
}

// Reaches reports whether a page of the anchor may load a resolved path, which need not exist.
func (d Dirs) Reaches(anchor, resolved string) bool {
	return d.reaches(anchor, resolved) && d.Servable(resolved) == nil
}

func (d Dirs) reaches(anchor, path string) bool {
	if holds(anchor, path) {
		return true
	}
	isAsset := slices.Contains(pageAssets, strings.ToLower(filepath.Ext(path))) || UploadIn(path) != ""
	return isAsset && holds(filepath.Dir(anchor), path) && d.Top(anchor) == d.Top(path) && d.IsLoose(anchor)
}

// IsFolder reports whether a folder is at the path.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

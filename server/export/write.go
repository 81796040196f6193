package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/site"
)

// Name is what the export of a page is called, unless that is taken.
func Name(page string) string {
	stem := strings.TrimSuffix(filepath.Base(page), filepath.Ext(page))
	if !site.IsClay(page) {
		stem += "-export"
	}
	return stem + ".html"
}

// IsNameFor reports whether a path is one that WriteIn gives the export of a page in the page's own folder.
func IsNameFor(page, path string) bool {
	rest, found := strings.CutPrefix(path, filepath.Join(filepath.Dir(page), strings.TrimSuffix(Name(page), ".html")))
	return found && numbered().MatchString(rest)
}

var numbered = lazy.Regexp(`^(-\d+)?\.html$`)

// WriteIn writes the export of a page in a folder, under a name that is still free, and returns its path.
func WriteIn(folder, page string, html []byte) (string, error) {
	stem := filepath.Join(folder, strings.TrimSuffix(Name(page), ".html"))
	for path, n := stem+".html", 2; ; path, n = fmt.Sprintf("%s-%d.html", stem, n), n+1 {
		if err := WriteNew(path, html); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

// WriteNew writes a file whole, or not at all. It fails with fs.ErrExist if the name is taken.
func WriteNew(path string, html []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(html)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // the first error is the one to tell
	}
	return err
}

package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

// IsEarlier reports whether a file is an export that WriteIn has put in the page's own folder.
func IsEarlier(page, path string) bool {
	rest, found := strings.CutPrefix(path, filepath.Join(filepath.Dir(page), strings.TrimSuffix(Name(page), ".html")))
	if !found || !numbered().MatchString(rest) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64<<10)) // what can't be read is no export
	return bytes.Contains(start, []byte(opening))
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

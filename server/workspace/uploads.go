package workspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"htmlclay/server/atomicfile"
	"htmlclay/server/document"
	"htmlclay/server/lazy"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

const maxUploadName = 40

var oddInName = lazy.Regexp(`[^\pL\pN_-]+`)

// Upload stores a file beside the page, and returns its address from there. Its name holds a hash of its content.
func (f *File) Upload(given string, content []byte) (address *url.URL, err error) {
	stem, extension := PlainName(given)
	page, _ := PlainName(filepath.Base(f.Path))
	sum := sha256.Sum256(content)
	address = &url.URL{Path: fmt.Sprintf("assets-%s/%s-%x%s", page, stem, sum[:16], extension)}
	return address, storeBeside(f.Path, address.Path, content)
}

// storeBeside writes a file in a folder beside a page, as readable as the page is. It replaces nothing.
func storeBeside(page, name string, content []byte) error {
	info, err := os.Stat(page)
	if err != nil {
		return fmt.Errorf("%s %w; save it again first", filepath.Base(page), document.ErrGone)
	}
	file := filepath.Join(filepath.Dir(page), name)
	folder, mode := filepath.Dir(file), info.Mode().Perm()&0o666|0o600
	if err := os.Mkdir(folder, mode|mode&0o444>>2); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("it can't be stored beside the page: %w", err)
	}
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("it belongs in %s, which is not a plain folder; rename that", folder)
	}
	if _, err := os.Lstat(file); err == nil {
		return nil
	}
	return atomicfile.Write(file, content, mode)
}

// PlainName reduces a client's file name to a stem and extension that are safe on any disk.
func PlainName(name string) (stem, extension string) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	plain := func(part string, limit int) string {
		runes := []rune(strings.Trim(oddInName().ReplaceAllString(part, "-"), "-"))
		return string(runes[:min(len(runes), limit)])
	}
	if extension = strings.ToLower(plain(path.Ext(name), 10)); extension != "" {
		extension = "." + extension
	}
	if stem = plain(strings.TrimSuffix(name, path.Ext(name)), maxUploadName); stem == "" {
		stem = "file"
	}
	return stem, extension
}

// bringUploads copies the pasted pictures of each page that has left its folder without them. Other pages there may show them too.
func (w *Workspace) bringUploads(moves site.Moves) {
	for from, move := range moves {
		left := moves.Of(filepath.Dir(from))
		state, err := document.ReadFile(move.To)
		if err != nil || left == filepath.Dir(move.To) {
			continue
		}
		for _, address := range markup.Addresses(state.Text) {
			name, _ := url.PathUnescape(address)
			if name == "" || site.UploadIn(name) != name {
				continue
			}
			if content, err := readUpload(left, name); err == nil {
				if err := storeBeside(move.To, name, content); err != nil {
					slog.Warn("copying a moved page's picture", "file", move.To, "error", err)
				}
			}
		}
	}
}

// readUpload follows no link, since the page names the file.
func readUpload(folder, name string) ([]byte, error) {
	file := filepath.Join(folder, name)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || Resolved(file) != file {
		return nil, fs.ErrNotExist
	}
	return os.ReadFile(file)
}

var ourAddress = lazy.Regexp(`(?i)(^|[\s,("']|&quot;)http://[\w-]+\.localhost:(\d+)(/[^\s"?#]*)(#?)`)

// WithoutOurHost makes the addresses on our hostnames relative in a page that another client saves whole, as
// our runtime does in what it writes. Those that the file has already are its author's, and stay.
func (f *File) WithoutOurHost(page []byte) []byte {
	port := strconv.Itoa(f.workspace.Port)
	if !bytes.Contains(page, []byte(".localhost:"+port+"/")) || markup.HasBase(page) {
		return page
	}
	state, _ := f.Document.Current() // the save reports a failure
	authored := map[string]bool{}
	markup.Readdress(state.Text, func(value []byte) []byte {
		authored[string(value)] = true
		return nil
	})
	own := f.workspace.Sites.URLPath(f.Path)
	return markup.Readdress(page, func(value []byte) []byte {
		if authored[string(value)] {
			return value
		}
		return ourAddress().ReplaceAllFunc(value, func(address []byte) []byte {
			parts := ourAddress().FindStringSubmatch(string(address))
			if parts[2] != port {
				return address
			}
			return []byte(parts[1] + relativeAddress(own, parts[3], parts[4]))
		})
	})
}

func relativeAddress(own, target, hash string) string {
	if strings.HasPrefix(target, "/_/") {
		return target + hash
	}
	isSame := func(a, b string) bool {
		plainA, _ := url.PathUnescape(a)
		plainB, err := url.PathUnescape(b)
		return a == b || err == nil && plainA == plainB
	}
	if isSame(own, target) && hash != "" {
		return hash
	}
	from, to := strings.Split(own, "/"), strings.Split(target, "/")
	for len(from) > 1 && len(to) > 1 && isSame(from[0], to[0]) {
		from, to = from[1:], to[1:]
	}
	if len(from) == 1 && (to[0] == "" || strings.Contains(to[0], ":")) {
		to = append([]string{"."}, to...)
	}
	return strings.Repeat("../", len(from)-1) + strings.Join(to, "/") + hash
}

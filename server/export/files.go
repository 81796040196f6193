package export

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"htmlclay/server/lazy"
)

const (
	styleType  = "text/css;charset=utf-8"
	scriptType = "text/javascript;charset=utf-8"
)

type content struct {
	bytes []byte
	err   error
}

// resolve reads an address as a browser does. It gives nil for one that loads no file and nothing from the web.
func resolve(base *url.URL, address string) *url.URL {
	address = strings.TrimSpace(address)
	if address == "" || address[0] == '#' || strings.EqualFold(address[:min(len(address), 5)], "data:") {
		return nil
	}
	address = forgiven.Replace(address)
	target, err := base.Parse(address)
	if err != nil { // A browser takes a stray %, and a colon in a name, as they are.
		target, err = base.Parse("./" + strings.ReplaceAll(address, "%", "%25"))
	}
	if err != nil || target.Scheme != "http" && target.Scheme != "https" && target.Scheme != "file" {
		return nil
	}
	return target
}

var forgiven = strings.NewReplacer(`\`, "/", "\n", "", "\r", "", "\t", "")

func (e *exporter) isLocal(target *url.URL) bool {
	return target != nil && target.Scheme == e.Address.Scheme && strings.EqualFold(target.Host, e.Address.Host)
}

// relative spells a path as seen from the page at base.
func relative(base *url.URL, to string) string {
	folder, up := base.Path[:strings.LastIndex(base.Path, "/")+1], ""
	for len(folder) > 1 && !strings.HasPrefix(to, folder) {
		folder, up = folder[:strings.LastIndex(folder[:len(folder)-1], "/")+1], up+"../"
	}
	return up + strings.TrimPrefix(to, folder)
}

// nameOf is what the report calls an address. It doesn't give away the folders above the page.
func (e *exporter) nameOf(target *url.URL) string {
	switch {
	case !e.isLocal(target):
		return target.Redacted()
	case strings.HasPrefix(target.Path, "/_/"):
		return target.Path
	}
	return cmp.Or(relative(e.Address, target.Path), "./")
}

func (e *exporter) has(target *url.URL) bool {
	exists, known := e.exists[target.Path]
	if !known {
		exists = e.Has(target.Path)
		e.exists[target.Path] = exists
	}
	return exists
}

func (e *exporter) read(target *url.URL) ([]byte, error) {
	known, found := e.contents[target.Path]
	if !found && e.room >= 0 {
		known.bytes, known.err = e.Read(target.Path)
		e.contents[target.Path] = known
	}
	return known.bytes, known.err
}

// take reads a local file for the export, or notes why it can't.
func (e *exporter) take(target *url.URL) ([]byte, bool) {
	bytes, err := e.read(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.leaveOut(e.nameOf(target), "there is no such file, or it is hidden or a link out of the folder")
	case err != nil:
		e.leaveOut(e.nameOf(target), err.Error())
	default:
		e.included[e.nameOf(target)] = true
	}
	return bytes, err == nil
}

// embed returns what stands for an address in the export. inline gives that for a local file.
func (e *exporter) embed(base *url.URL, address string, inline func(*url.URL) string) string {
	target := resolve(base, address)
	switch {
	case target == nil:
		return address
	case e.isLocal(target):
		return inline(target)
	case target.Scheme == "file":
		e.leaveOut(e.nameOf(target), "a served page can't load a file: address; use a relative one")
		return "data:,"
	}
	if strings.HasPrefix(strings.TrimSpace(address), "//") { // From disk this would mean file:.
		target.Scheme = "https"
		address = target.String()
	}
	e.tell(Omission{Address: e.nameOf(target), Reason: "it is on the web, and loads from there", Kind: Web})
	return address
}

// file inlines a file as it is. One that is left out becomes empty, so that nothing is looked for on the reader's disk.
func (p *page) file(target *url.URL) string {
	bytes, found := p.take(target)
	if !found {
		return "data:,"
	}
	return p.dataAddress(typeOf(target.Path, bytes)+p.label(target), bytes) + fragmentOf(target)
}

// label is a part of a data: address that says which file it is. By that, the helper finds it for a script.
func (p *page) label(target *url.URL) string {
	if _, err := p.read(target); err != nil || p.open[target.Path] {
		return ""
	}
	if !p.outOfSight {
		p.inlined[p.keyOf(target)], p.supplied[target.Path] = true, true
	}
	return ";clayfile=" + url.QueryEscape(p.keyOf(target))
}

// hide is for files that are inlined where the helper doesn't look. It returns what ends that.
func (p *page) hide() (end func()) {
	before := p.outOfSight
	p.outOfSight = true
	return func() { p.outOfSight = before }
}

func fragmentOf(target *url.URL) string {
	if target.Fragment == "" {
		return ""
	}
	return "#" + target.EscapedFragment()
}

func (e *exporter) dataAddress(mediaType string, bytes []byte) string {
	if e.room -= base64.StdEncoding.EncodedLen(len(bytes)); e.room < 0 {
		return "data:,"
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(bytes)
}

// rewritten inlines a file that names others, which may name it in turn.
func (e *exporter) rewritten(target *url.URL, mediaType string, rewrite func([]byte) []byte) string {
	if e.open[target.Path] || e.room < 0 {
		return e.dataAddress(mediaType, nil)
	}
	bytes, _ := e.take(target)
	e.open[target.Path] = true
	defer delete(e.open, target.Path)
	room := e.room
	bytes = rewrite(bytes)
	if e.room >= 0 {
		e.room = room // what it names is counted once, inside it
	}
	return e.dataAddress(mediaType, bytes)
}

var declaredCharset = lazy.Regexp(`^@charset "([\w-]+)";`)

// asUTF8 reads a style sheet or a script as a browser does when it is served.
func (e *exporter) asUTF8(raw []byte) []byte {
	if utf8.Valid(raw) {
		return raw
	}
	name := cmp.Or(e.Charset, "utf-8")
	if declared := declaredCharset().FindSubmatch(raw); declared != nil {
		name = string(declared[1])
	}
	codec, _, _ := charset.DetermineEncoding(raw, "text/plain;charset="+name)
	text, _ := codec.NewDecoder().Bytes(raw) // it replaces what it can't read
	return text
}

// typeOf is the type that the file is served with.
func typeOf(name string, bytes []byte) string {
	mediaType := mime.TypeByExtension(path.Ext(name))
	if mediaType == "" {
		mediaType = http.DetectContentType(bytes)
	}
	return strings.ReplaceAll(mediaType, " ", "")
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

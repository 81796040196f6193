package export

import (
	"path"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

// jQuery can load any address, and most of its pages never ask it to. So its own loads are no reason for a warning.
var (
	jQueryFile     = lazy.Regexp(`^jquery(-[\d.]+)?(\.slim)?(\.min)?\.js$`)
	jQueryRequests = []string{"ajax", "get", "post", "load", "getJSON", "getScript"}
)

// requesters has the calls that load an address, of libraries that are often on the web, where we can't read them.
var requesters = map[string][]string{
	"$": jQueryRequests, "jQuery": jQueryRequests, "axios": {"get"},
	"d3": {"csv", "tsv", "json", "text", "xml", "svg", "html", "image", "blob", "buffer"},
}

func (s *script) isJQuery() bool { return jQueryFile().MatchString(path.Base(s.address.Path)) }

func (s *script) noteLibraryCall(callee js.IExpr, arguments []js.Arg) {
	method, isMethod := callee.(*js.DotExpr)
	if !isMethod || len(arguments) == 0 {
		return
	}
	name, address := nameOfCallee(method), arguments[0].Value
	if !slices.Contains(requesters[nameOfCallee(method.X)], name) {
		return
	}
	if _, hasSettings := address.(*js.ObjectExpr); hasSettings {
		settings := address
		address = nil // unknown, unless it is spelled out
		for key, value := range propertiesOf(settings) {
			if key == "url" {
				address = value
			}
		}
	}
	s.loads = append(s.loads, load{address: []piece{{expression: address}}, bases: s.bases, call: "fetch"})
}

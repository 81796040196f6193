package export

import (
	"encoding/json"
	"net/url"
	"strings"
)

// importMap is a page's, with its addresses resolved. The empty scope holds its plain imports.
type importMap map[string]map[string]*url.URL

func (m importMap) isEmpty() bool { return len(m) == 0 }

func (m *importMap) add(source []byte, base *url.URL) {
	var written struct {
		Imports map[string]string
		Scopes  map[string]map[string]string
	}
	_ = json.Unmarshal(source, &written) // a browser also ignores what it can't read
	if *m == nil {
		*m = importMap{}
	}
	addScope := func(scope string, entries map[string]string) {
		if (*m)[scope] == nil {
			(*m)[scope] = map[string]*url.URL{}
		}
		for specifier, address := range entries {
			target, err := base.Parse(address)
			if key := normalSpecifier(specifier, base); err == nil && (*m)[scope][key] == nil {
				(*m)[scope][key] = target
			}
		}
	}
	addScope("", written.Imports)
	for scope, entries := range written.Scopes {
		if target := resolve(base, scope); target != nil {
			addScope(target.String(), entries)
		}
	}
}

func isRelative(specifier string) bool {
	return strings.HasPrefix(specifier, "/") || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

func normalSpecifier(specifier string, base *url.URL) string {
	if target := resolve(base, specifier); isRelative(specifier) && target != nil {
		return target.String()
	}
	return specifier
}

// addressOf returns what a module at from gets for a specifier, or "" if nothing maps a bare one.
func (m importMap) addressOf(specifier string, from *url.URL) string {
	normal := normalSpecifier(specifier, from)
	address, longestScope, longestKey := "", -1, 0
	for scope, entries := range m {
		for key, target := range entries {
			rest, matches := strings.CutPrefix(normal, key)
			matches = matches && (rest == "" || strings.HasSuffix(key, "/")) && strings.HasPrefix(from.String(), scope)
			if matches && (len(scope) > longestScope || len(scope) == longestScope && len(key) > longestKey) {
				address, longestScope, longestKey = target.String()+rest, len(scope), len(key)
			}
		}
	}
	if address == "" && (isRelative(specifier) || strings.Contains(specifier, ":")) {
		return specifier
	}
	return address
}

// moduleScheme makes a key of the table a specifier. A module at a data: address can't use relative ones.
const moduleScheme = "htmlclay:"

// specifierFor returns what a module at from imports in the export.
func (p *page) specifierFor(specifier string, from *url.URL) string {
	address := p.imports.addressOf(specifier, from)
	if address == "" {
		p.leaveOut(specifier, "the page has no import map that says where this module is")
		return specifier
	}
	if !p.isLocal(resolve(from, address)) {
		p.table.hasUnreadCode = true
	}
	return p.embed(from, address, func(target *url.URL) string { return moduleScheme + p.want(target) })
}

// browserImports is what is left of the map for modules on the web, and for specifiers that scripts compute.
func (p *page) browserImports() map[string]map[string]string {
	scopes := map[string]map[string]string{}
	for scope, entries := range p.imports {
		if scope != "" && p.isLocal(resolve(p.base, scope)) {
			continue
		}
		scopes[scope] = map[string]string{}
		for key, target := range entries {
			switch {
			case p.isLocal(resolve(p.base, key)) && strings.Contains(key, "://"):
			case !p.isLocal(target):
				scopes[scope][key] = target.String()
			case !strings.HasSuffix(key, "/"):
				scopes[scope][key] = moduleScheme + p.keyOf(target)
			}
		}
	}
	return scopes
}

package export

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

// modules are the scripts that a loader asks for by a name without .js, as AMD loaders such as RequireJS and Dojo do.
// Only a string in the place of a module's name counts. Any other "config" must not bring in config.js.
type modules struct {
	// hasLoader is set if a script makes script elements with computed addresses.
	hasLoader bool
	// started is set once the page asks for a module. Many a library only says what it would need.
	started bool
	// entries are the data- attributes of script elements, such as data-main.
	entries []string
	names   []*moduleName
	// roots are the folders that names count from, and paths says where the names with some start are.
	roots []string
	paths map[string][]string
	mains map[string]string
	// defined are the modules that some script holds already, and ids has the name of each file that was found.
	defined map[string]bool
	ids     map[string]string
}

type moduleName struct {
	name string
	// from is the script that has the name.
	from  *url.URL
	found bool
}

func newModules() modules {
	return modules{paths: map[string][]string{}, mains: map[string]string{}, defined: map[string]bool{}, ids: map[string]string{}}
}

var moduleShape = lazy.Regexp(`^[\w$@./!-]{1,200}$`)

func (m *modules) add(from *url.URL, names ...string) {
	for _, name := range names {
		if moduleShape().MatchString(name) && !slices.Contains([]string{"require", "exports", "module"}, name) {
			m.names = append(m.names, &moduleName{name: name, from: from})
		}
	}
}

// noteModulesInTag takes the names in data- attributes. Outside a script element, they must have a folder.
func (p *page) noteModulesInTag(tag string, values map[string]string) {
	for name, value := range values {
		if !strings.HasPrefix(name, "data-") {
			continue
		}
		if tag == "script" && values["src"] != "" && moduleShape().MatchString(value) {
			p.table.modules.entries = append(p.table.modules.entries, value)
			continue
		}
		for one := range strings.SplitSeq(value, ",") {
			if one = strings.TrimSpace(one); hasFolder(one) && path.Ext(one) == "" {
				p.table.modules.add(p.base, one)
			}
		}
	}
}

// noteModuleCall takes the names from define(["a"], …), require(["a"], …) and require("a").
func (s *script) noteModuleCall(name string, arguments []js.Arg) {
	m := &s.table.modules
	for i, argument := range arguments[:min(len(arguments), 2)] {
		list, text := textsIn(argument.Value), textIn(argument.Value)
		m.add(s.address, list...)
		switch {
		case name != "define" && len(list) > 0:
			m.started = true
		case name == "define" && i == 0:
			m.defined[text] = true
		case i == 0 && s.isModule:
			m.add(s.address, text)
		}
	}
}

// noteModuleSettings reads an object that may be a loader's configuration.
func (s *script) noteModuleSettings(object *js.ObjectExpr) {
	m := &s.table.modules
	for key, value := range propertiesOf(object) {
		switch key {
		case "baseUrl":
			if root := textIn(value); root != "" {
				s.roots = append(s.roots, path.Clean(root))
			}
		case "deps":
			m.started = m.started || len(textsIn(value)) > 0
			m.add(s.address, textsIn(value)...)
		case "paths":
			for start, place := range propertiesOf(value) {
				m.paths[start] = append(textsIn(place), textIn(place))
			}
		case "shim":
			for _, needs := range propertiesOf(value) {
				m.add(s.address, textsIn(needs)...)
			}
		case "map":
			for _, replacements := range propertiesOf(value) {
				for _, replacement := range propertiesOf(replacements) {
					m.add(s.address, textIn(replacement))
				}
			}
		case "packages":
			for _, item := range itemsOf(value) {
				fields := map[string]string{"name": textIn(item.Value)}
				for field, text := range propertiesOf(item.Value) {
					fields[field] = textIn(text)
				}
				m.paths[fields["name"]] = []string{cmp.Or(fields["location"], fields["name"])}
				m.mains[fields["name"]] = strings.TrimSuffix(cmp.Or(fields["main"], "main"), ".js")
			}
		}
	}
}

// addRoots passes over a loader's own default, which must not win over the page's settings.
func (s *script) addRoots() {
	m := &s.table.modules
	m.hasLoader = m.hasLoader || s.isLoader
	for _, root := range s.roots {
		if !notLocal().MatchString(root) && (root != "." || !s.isLoader) {
			m.roots = append(m.roots, root)
		}
	}
}

// findModules puts in the table the files of the names that can be placed by now.
func (p *page) findModules() {
	m := &p.table.modules
	if !m.hasLoader && !p.table.hasUnreadCode {
		return
	}
	slices.Sort(m.entries)
	for _, entry := range m.entries {
		if file, found := p.named(p.base, strings.TrimSuffix(entry, ".js")+".js"); found && m.ids[file.target.Path] == "" {
			m.started, m.roots = true, slices.Insert(m.roots, 0, path.Dir(entry))
			m.ids[file.target.Path] = path.Base(strings.TrimSuffix(entry, ".js"))
			p.table.add(file)
		}
	}
	if !m.started || len(p.table.waiting) > 0 { // What waits may hold settings.
		return
	}
	for _, wanted := range m.names {
		if wanted.found {
			continue
		}
		// In "text!a.html", the module text loads the file.
		name, resource, hasResource := strings.Cut(wanted.name, "!")
		wanted.found = p.findModule(name, wanted.from, ".js")
		if hasResource && resource != "" {
			wanted.found = p.findModule(resource, wanted.from, "", "."+path.Base(name), ".html", ".js") && wanted.found
		}
	}
	if !m.hasLoader && len(m.ids) > 0 {
		p.tellOfComputed("a script on the web")
	}
}

// findModule takes the first file that a name may mean.
func (p *page) findModule(name string, from *url.URL, endings ...string) bool {
	m := &p.table.modules
	if strings.HasPrefix(name, ".") {
		name = path.Join(path.Dir(m.ids[from.Path]), name)
	}
	if m.defined[name] {
		return true
	}
	if main, isPackage := m.mains[name]; isPackage {
		name = path.Join(name, main)
	}
	for _, address := range m.addressesOf(name, endings) {
		if file, found := p.named(p.base, address); found {
			m.ids[file.target.Path] = cmp.Or(m.ids[file.target.Path], name)
			p.table.add(file)
			return true
		}
	}
	return false
}

// addressesOf lists where a name may be, from the page's base. The root that was set last comes first.
func (m *modules) addressesOf(name string, endings []string) (addresses []string) {
	places := []string{name}
	for start := name; start != "." && start != "/"; start = path.Dir(start) {
		if known, found := m.paths[start]; found {
			places = nil
			for _, place := range known {
				if place != "" && !notLocal().MatchString(place) {
					places = append(places, place+strings.TrimPrefix(name, start))
				}
			}
			break
		}
	}
	roots := m.roots
	if len(roots) == 0 {
		roots = []string{"."}
	}
	for _, root := range slices.Backward(roots) {
		for _, place := range places {
			if !strings.HasPrefix(place, "/") {
				place = path.Join(root, place)
			}
			for _, ending := range endings {
				addresses = append(addresses, place+ending)
			}
		}
	}
	return addresses
}

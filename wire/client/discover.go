package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// candidate is an address that may serve the file.
type candidate struct {
	// anchor is the folder that the address is remembered for, or the flag that named it.
	anchor string
	origin string
	// contains is set if the anchor holds the file.
	contains          bool
	legacy, hyperclay bool
}

// appConfig is the part of HTML Clay's config.json that tells where its sites are.
type appConfig struct {
	Port      int               `json:"port"`
	SiteSlugs map[string]string `json:"siteSlugs"`
	SitePorts map[string]int    `json:"sitePorts"`
}

// servedRoots is what Hyperclay Local publishes while it runs.
type servedRoots struct {
	V     int `json:"v"`
	PID   int `json:"pid"`
	Roots []struct {
		Path string `json:"path"`
		Port int    `json:"port"`
	} `json:"roots"`
}

// candidates lists the addresses to try, likeliest first. It reads the apps' files anew each time.
func (c *Client) candidates() []candidate {
	if c.origin == directOrigin {
		return []candidate{{anchor: c.file, origin: c.origin, contains: true}}
	}
	if c.origin != "" {
		return []candidate{{anchor: "--origin", origin: c.origin, contains: true}}
	}
	config := readHints[appConfig]("htmlclay", "config.json")
	var found []candidate
	for folder, slug := range config.SiteSlugs {
		if config.Port != 0 && (c.port == 0 || c.port == config.Port) {
			found = append(found, candidate{anchor: folder, origin: fmt.Sprintf("http://%s.localhost:%d", slug, config.Port)})
		}
	}
	if c.port == 0 {
		found = append(found, portCandidates(config)...)
	} else if len(found) == 0 {
		return []candidate{{anchor: "--port", origin: bareOrigin(c.port), contains: true}}
	}
	for i := range found {
		inside, err := filepath.Rel(found[i].anchor, c.file)
		found[i].contains = err == nil && filepath.IsLocal(inside)
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(a.rank()-b.rank(), len(a.anchor)-len(b.anchor), cmp.Compare(a.origin, b.origin))
	})
	if c.port != 0 {
		for i := range found {
			found[i].anchor = "--port"
		}
	}
	return found
}

// portCandidates lists the addresses that have no hostname.
func portCandidates(config appConfig) (found []candidate) {
	for folder, port := range config.SitePorts {
		found = append(found, candidate{anchor: folder, origin: bareOrigin(port), legacy: true})
	}
	if served := readHints[servedRoots]("Hyperclay Local", "served-roots.json"); served.V == 1 && served.PID > 0 && alive(served.PID) {
		for _, root := range served.Roots {
			found = append(found, candidate{anchor: root.Path, origin: bareOrigin(root.Port), hyperclay: true})
		}
	}
	return found
}

func (c candidate) rank() (rank int) {
	if !c.contains {
		rank += 2
	}
	if c.legacy {
		rank++
	}
	return rank
}

func bareOrigin(port int) string { return "http://127.0.0.1:" + strconv.Itoa(port) }

// readHints reads an app's file. One that is missing or damaged just gives fewer hints.
func readHints[T any](app, name string) (hints T) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return hints
	}
	if data, err := os.ReadFile(filepath.Join(folder, app, name)); err == nil {
		_ = json.Unmarshal(data, &hints)
	}
	return hints
}

// parseOrigin accepts an address as a browser shows it, with or without its scheme and path.
func parseOrigin(address string) (string, error) {
	full := address
	if !strings.Contains(address, "://") {
		full = "http://" + address
	}
	parsed, err := url.Parse(full)
	var problem string
	switch {
	case err != nil:
		problem = "is not an address"
	case parsed.Scheme != "http":
		problem = "must use http"
	case parsed.User != nil:
		problem = "must not hold a user name or password"
	case !validPort(parsed.Port()):
		problem = "needs a port"
	case loopbackAddress(parsed.Hostname()) == "":
		problem = "is not on this machine"
	default:
		return "http://" + strings.ToLower(parsed.Host), nil
	}
	return "", fmt.Errorf("--origin %q %s; it should look like http://htmlclay.localhost:1212", address, problem)
}

func validPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port != 0
}

// resolvePath makes a path absolute and resolves its links, or its folder's if there is no such file.
func resolvePath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, nil
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path)), nil
	}
	return path, nil
}

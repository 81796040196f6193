package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"htmlclay/server/atomicfile"
)

// config is the part of config.json that we use. HTML Clay keeps the same keys in the same file.
type config struct {
	Port           int               `json:"port"`
	SiteSlugs      map[string]string `json:"siteSlugs"`
	RetiredSlugs   []string          `json:"retiredSlugs"`
	NextSiteNumber int               `json:"nextSiteNumber"`
	Trusted        []trustedFolder   `json:"workspaceFolders"`
	// LastMoves is ours alone: the number of the last Batch.
	LastMoves int64 `json:"lastMoves"`
}

type trustedFolder struct {
	Path     string          `json:"path"`
	Identity json.RawMessage `json:"identity,omitempty"`
}

// load reads a JSON file. One that can't be parsed is renamed, and the problem says where to.
func load[T any](path string) (value T, problem string, err error) {
	var empty T
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return empty, "", nil
	}
	if err != nil {
		return empty, "", err
	}
	damage := json.Unmarshal(data, &value)
	if damage == nil {
		return value, "", nil
	}
	aside := path + ".damaged-" + time.Now().Format("20060102-150405.000")
	problem = fmt.Sprintf("%s was damaged (%v) and is now %s. Mend it and put it back, or delete it.", path, damage, aside)
	return empty, problem, os.Rename(path, aside)
}

// store sets keys of a JSON file and leaves its other keys as they are on disk.
func store(path string, values map[string]any) error { return (&jsonFile{path: path}).store(values) }

// A jsonFile remembers what it last wrote, so that a small change to a long file costs little.
type jsonFile struct {
	path    string
	written []byte
	fields  map[string]json.RawMessage
}

// An entry is a value for store that adds one member to an object.
type entry struct{ key, value string }

func (f *jsonFile) store(values map[string]any) (err error) {
	if data, _ := os.ReadFile(f.path); f.written == nil || !bytes.Equal(data, f.written) {
		if f.fields, _, err = load[map[string]json.RawMessage](f.path); err != nil {
			return err
		}
	}
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, f.fields)
	for key, value := range values {
		if added, isEntry := value.(entry); isEntry {
			fields[key] = withMember(fields[key], "  ", added.key, quoted(added.value))
		} else if fields[key], err = json.MarshalIndent(value, "  ", "  "); err != nil {
			return err
		}
	}
	var data []byte
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		data = withMember(data, "", key, fields[key])
	}
	data = append(data, '\n')
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	if err := atomicfile.Write(f.path, data, 0o600); err != nil {
		return err
	}
	f.written, f.fields = data, fields
	return nil
}

// withMember adds to the end of an encoded object. Anything else counts as an empty one.
func withMember(object []byte, indent, key string, value []byte) []byte {
	start, separator := bytes.TrimSpace(bytes.TrimSuffix(object, []byte("}"))), ","
	if len(start) <= 1 || start[0] != '{' {
		start, separator = nil, "{"
	}
	return slices.Concat(start, []byte(separator+"\n"+indent+"  "), quoted(key), []byte(": "), value, []byte("\n"+indent+"}"))
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text)
	return data
}

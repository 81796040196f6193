package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
func store(path string, values map[string]any) error {
	kept, _, err := load[map[string]json.RawMessage](path)
	if err != nil {
		return err
	}
	for key, value := range kept {
		if _, replaced := values[key]; !replaced {
			values[key] = value
		}
	}
	data, err := json.MarshalIndent(values, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}

package workspace

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/history"
	"htmlclay/wire"
)

// A parcel holds what a browser kept about a file, while a tab goes from its old hostname to its new one.
// It is on disk, since the browser no longer has it.

// keptParcels is how long one waits for a tab that never arrives.
const keptParcels = 30 * 24 * time.Hour

// Stored is one entry of a browser's storage. Its key is htmlclay:NAME:IDENTITY, and may go on after another colon.
type Stored struct {
	Storage string `json:"storage"`
	Key     string `json:"key"`
	Value   string `json:"value"`
}

func (w *Workspace) parcelsFolder() string { return filepath.Join(w.Sites.Data, "parcels") }

// parcelPath is another for each hostname, so only the right one can unpack it.
func (w *Workspace) parcelPath(anchor, name string) string {
	return filepath.Join(w.parcelsFolder(), history.Etag([]byte(w.Sites.Slug(anchor)+" "+name)))
}

// Pack stores the entries that are about the file, and gives their keys. If there are none, the name is "".
func (f *File) Pack(entries []Stored) (name string, keys []string, err error) {
	entries = slices.DeleteFunc(entries, func(e Stored) bool {
		parts := strings.Split(e.Key, ":")
		return f.Identity == "" || len(parts) < 3 || parts[0] != "htmlclay" || parts[2] != f.Identity
	})
	if len(entries) == 0 {
		return "", nil, nil
	}
	for _, entry := range entries {
		keys = append(keys, entry.Key)
	}
	w, name := f.workspace, rand.Text()
	w.dropOldParcels()
	return name, keys, errors.Join(os.MkdirAll(w.parcelsFolder(), 0o700), atomicfile.Write(w.parcelPath(f.Anchor, name), wire.JSON(entries), 0o600))
}

// Parcel gives the entries that wait for a tab of the anchor, as JSON.
func (w *Workspace) Parcel(anchor, name string) ([]byte, error) {
	return os.ReadFile(w.parcelPath(anchor, name))
}

// DropParcel is for one that the browser has again.
func (w *Workspace) DropParcel(anchor, name string) {
	_ = os.Remove(w.parcelPath(anchor, name)) // it goes with the old ones
}

func (w *Workspace) dropOldParcels() {
	parcels, _ := os.ReadDir(w.parcelsFolder()) // it is missing until the first
	for _, parcel := range parcels {
		if info, err := parcel.Info(); err == nil && time.Since(info.ModTime()) > keptParcels {
			_ = os.Remove(filepath.Join(w.parcelsFolder(), parcel.Name()))
		}
	}
}

package document

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"htmlclay/server/history"
)

// Place knows which file is the document's, and follows it when it leaves its path.
type Place interface {
	// Holds reports whether the file at the path is the document's, and not missing or another that was moved there.
	Holds() bool
	// Wrote tells that the document has put a file of that size there.
	Wrote(size int)
	// Recover stands in for that of Disk.
	Recover() error
}

// placedDisk takes another file at the path for none.
type placedDisk struct {
	Disk
	place Place
}

func (p placedDisk) Recover() error { return p.place.Recover() }

func (p placedDisk) Read(likely []byte) ([]byte, error) {
	raw, err := p.Disk.Read(likely)
	if (err == nil || errors.Is(err, fs.ErrNotExist)) && !p.place.Holds() {
		return nil, fs.ErrNotExist
	}
	return raw, err
}

func (p placedDisk) Replace(raw, expected []byte, ready func() error) error {
	return p.wrote(raw, p.Disk.Replace(raw, expected, ready))
}

func (p placedDisk) Create(raw []byte) error { return p.wrote(raw, p.Disk.Create(raw)) }

func (p placedDisk) wrote(raw []byte, err error) error {
	if err == nil {
		p.place.Wrote(len(raw))
	}
	return err
}

// Recreate writes a file that is gone as its tabs show it.
func (d *Document) Recreate() error { return d.do(d.recreate) }

// PutBack writes a file that is gone as it was last saved.
func (d *Document) PutBack() error {
	return d.do(func() error {
		if d.look(); !d.onDisk.isMissing() {
			return nil
		}
		if err := d.disk.Create(d.file.Raw); err != nil {
			return err
		}
		d.wrote(d.file, lastWhole, false) // saves that wait follow as usual
		return nil
	})
}

// Latest asks Revive for the last whole text, with any saves that were waiting.
const Latest = -1

// Revive restores a version of a file that has no owner because it is gone. It does nothing if the file exists.
func Revive(path string, store Store, number int) (revived bool, err error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	var entries []history.Entry
	latest := latestText(path, store)
	if number == Latest {
		number = latest.Number
	}
	raw, err := store.Read(path, number)
	if err != nil {
		return false, err
	}
	if latest.Hidden && latest.Number != number {
		if waiting, err := store.Read(path, latest.Number); err == nil {
			entries = append(entries, history.Entry{Version: history.Version{Who: whoUnsaved, Etag: latest.Etag, Time: latest.Time}, Content: waiting})
		}
	}
	if err := (&realDisk{path: path}).Create(raw); err != nil {
		return false, err
	}
	version := history.Version{Who: whoRestore, Text: versionName(number), Etag: history.Etag(raw), Time: time.Now()}
	if latest.Hidden && latest.Number == number {
		version.Text = "the last saves"
	}
	return true, store.Commit(path, nil, nil, append(entries, history.Entry{Version: version, Content: raw})...)
}

func latestText(path string, store Store) history.Version {
	for version, err := range store.Versions(path) {
		if err == nil && (version.Who == whoDraft || !version.Hidden && !version.Torn) {
			return version
		}
	}
	return history.Version{}
}

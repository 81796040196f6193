package history

import (
	"errors"
	"io/fs"

	"htmlclay/server/history/safebolt"
)

// ErrBusy means that Check could not tell, because the store changed each time it looked.
var ErrBusy = errors.New("it is being written too often to be checked")

// Report is what Check found.
type Report struct {
	// Versions counts those that can be read.
	Versions int
	// Damage says what is wrong, as in "2 versions can't be read", or is "".
	Damage string
	// Mended is set if there are flipped bits that reading corrects.
	Mended bool
}

// Check reads the whole store in dir and changes nothing. The store may be in use, or not exist yet.
func Check(dir string) (report Report, err error) {
	for range 5 {
		if report, err = check(storePath(dir)); !errors.Is(err, ErrBusy) {
			break
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return report, describeError(storePath(dir), err)
	}
	return report, nil
}

func check(path string) (report Report, err error) {
	db, err := safebolt.Open(path, layout)
	if err != nil {
		return report, err
	}
	defer func() { _ = db.Close() }()
	var found findings
	before := db.Commit()
	if err = checkFormat(db); err == nil {
		report, err = inspect(db, &found)
	}
	switch {
	case errors.Is(err, safebolt.ErrBroken):
		report.Damage = err.Error()
	case err != nil:
		return report, err
	case len(found.lost) > 0:
		report.Damage = found.list() + " can't be read"
	}
	if report.Damage != "" && db.Commit() != before { // A writer may have reused the pages.
		return Report{}, ErrBusy
	}
	return report, nil
}

// Repair rebuilds the store in dir from all that can be read of it, and returns what Store.Damage then says.
func Repair(dir string) (string, error) {
	s, err := Open(dir)
	if err != nil {
		return "", err
	}
	if s.toll.aside == "" { // Or else opening it has done that.
		err = s.rebuild(false)
	}
	return s.Damage(), errors.Join(err, s.Close())
}

func inspect(db *safebolt.DB, found *findings) (report Report, err error) {
	if err := db.Verify(); err != nil {
		return report, err
	}
	err = db.View(func(root *bucket) error {
		for _, path := range root.Bucket(filesBucket).Keys() {
			if f := findFile(root, string(path), found); f != nil {
				f.note()
				report.Versions += f.inspect()
			}
		}
		return nil
	})
	report.Mended = found.mended
	return report, err
}

// inspect looks for damage to any version, and counts those that can be read. Reading each would take
// too long, so that is done only in a chain of records that has something wrong.
func (f *file) inspect() (versions int) {
	blobs := blobReader{findings: f.findings, blobs: f.root.Bucket(blobsBucket)}
	for last := f.last; last >= f.first; {
		first, sound := f.inspectChain(last, &blobs)
		for number := first; number <= last; number++ {
			if !f.has(number) {
				continue
			}
			l := f.describe(number)
			if l.Lost {
				continue
			}
			r, err := f.record(number)
			if !sound || err != nil || r.size() != l.Size {
				_, err = f.read(number)
			}
			if err == nil {
				versions++
			}
		}
		last = first - 1
	}
	return versions
}

// inspectChain goes back from a version to the whole one that it builds on.
func (f *file) inspectChain(last int, blobs *blobReader) (first int, sound bool) {
	_, err := f.content(last)
	sound = err == nil
	for first = last; first >= f.first; first-- {
		r, err := f.record(first)
		sound = sound && err == nil && (r.blob == 0 || blobs.whole(r.blob, r.freshSize()))
		if err == nil && r.depth == 0 {
			return first, sound
		}
	}
	return f.first, false
}

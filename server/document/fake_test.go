package document_test

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/document"
	"htmlclay/server/history"
)

// machine is a file and its history in memory. They outlast the owners that use them.
type machine struct {
	mu       sync.Mutex
	raw      []byte // nil for a missing file
	modified time.Time
	byGit    bool
	readOnly bool

	versions []history.Entry
	note     []byte
	full     bool
	damaged  map[int]bool
	damage   string
}

func (m *machine) write(text string, byGit bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.raw, m.modified, m.byGit = []byte(text), m.modified.Add(time.Second), byGit
}

func (m *machine) read() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return string(m.raw)
}

func (m *machine) set(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// process is one run of the app on a machine. Once it is dead, nothing that it does has an effect.
type process struct {
	*machine
	dead bool
	// dieAfter counts down the writes until it dies, if it is above zero.
	dieAfter int
	seen     time.Time
	// beforeReplace runs once, between the owner's last look and its write.
	beforeReplace func()
}

var errDead = errors.New("the process is dead")

func (p *process) wroteOnce() {
	if p.dieAfter--; p.dieAfter == 0 {
		p.dead = true
	}
}

func (p *process) isDead() (dead bool) {
	p.set(func() { dead = p.dead })
	return dead
}

func (*process) Written(document.State, bool) {}
func (*process) Changed()                     {}

type fakeDisk struct{ *process }

func (fakeDisk) Recover() error        { return nil }
func (f fakeDisk) Modified() time.Time { return f.seen }

func (f fakeDisk) FromGit() (byGit bool) {
	f.set(func() { byGit = f.byGit })
	return byGit
}

func (f fakeDisk) Read([]byte) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.raw == nil {
		return nil, fs.ErrNotExist
	}
	f.seen = f.modified
	return f.raw, nil
}

func (f fakeDisk) Create(raw []byte) error { return f.Replace(raw, nil, func() error { return nil }) }

func (f fakeDisk) Replace(raw, expected []byte, ready func() error) error {
	if err := ready(); err != nil {
		return err
	}
	if interfere := f.beforeReplace; interfere != nil {
		f.beforeReplace = nil
		interfere()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.dead:
		return errDead
	case f.readOnly:
		return atomicfile.ErrReadOnly
	case !bytes.Equal(f.raw, expected):
		return atomicfile.ErrChanged
	}
	f.raw, f.modified, f.byGit = raw, f.modified.Add(time.Second), false
	f.seen = f.modified
	f.wroteOnce()
	return nil
}

type fakeStore struct{ *process }

func (f fakeStore) Commit(_ string, _ []byte, note *[]byte, entries ...history.Entry) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.dead:
		return errDead
	case f.full:
		return errors.New("no space left on device")
	}
	for _, e := range entries {
		e.Number, e.Size = len(f.versions)+1, len(e.Content)
		f.versions = append(f.versions, e)
	}
	if note != nil {
		f.note = *note
	}
	f.wroteOnce()
	return nil
}

func (f fakeStore) Update(_ string, v history.Version) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.dead || v.Number == 0 {
		return history.ErrNoVersion
	}
	f.versions = slices.Clone(f.versions)
	f.versions[v.Number-1].Version = v
	return nil
}

func (m *machine) entries() (entries []history.Entry) {
	m.set(func() { entries = m.versions })
	return entries
}

func (f fakeStore) Versions(string) iter.Seq2[history.Version, error] {
	return func(yield func(history.Version, error) bool) {
		for _, e := range slices.Backward(f.entries()) {
			if !yield(e.Version, nil) {
				return
			}
		}
	}
}

func (f fakeStore) Read(_ string, number int) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case number < 1 || number > len(f.versions):
		return nil, history.ErrNoVersion
	case f.damaged[number]:
		f.damage = "a version is damaged"
		return nil, history.ErrDamaged
	}
	return f.versions[number-1].Content, nil
}

func (f fakeStore) Note(string) (note []byte, _ error) {
	f.set(func() { note = f.note })
	return note, nil
}

func (f fakeStore) Damage() (damage string) {
	f.set(func() { damage = f.damage })
	return damage
}

func (m *machine) start(resumes bool) (*process, *document.Document) {
	p := &process{machine: m}
	return p, document.New(document.Options{Path: "/a.html", Store: fakeStore{p}, Disk: fakeDisk{p}, Listener: p, Resumes: resumes})
}

package document

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"time"
)

const (
	// A tab counts as open for this long after it has left, which covers a reload or a restart.
	tabStays = 15 * time.Second
	// A page that only saves over HTTP gives no other sign of being open.
	savingPageStays = time.Hour
)

// audience is who has the document open.
type audience struct {
	tabs map[*Tab]struct{}
	// others counts the editing tabs that don't run our runtime.
	others int
	// since is when the first editing tab came, or zero. With none left, it lasts until until.
	since, until time.Time
	// lapsed is set once all tabs have been away for too long.
	lapsed bool

	// revision rises whenever tabs may have something to learn. announced is the last that they were woken for.
	revision, announced int64
	standing            standing
	// run names this line of drafts. rejoined holds, for earlier runs, the revision that tabs have brought back.
	run      string
	rejoined map[string]int64
}

// standing is what tabs are told beside the text.
type standing struct {
	// Base is the etag that a tab should join with next time: that of saved.
	Base string `json:"base,omitempty"`
	// Intent says how much of the draft the file lacks.
	Intent Intent `json:"intent"`
	// Problem says why the file can't be saved. Gone adds that only recreating it will do, and
	// CutOff that it can be replaced or accepted.
	Problem string `json:"problem,omitempty"`
	Gone    bool   `json:"gone,omitempty"`
	CutOff  bool   `json:"cutOff,omitempty"`
}

func (d *Document) standing() standing {
	s := standing{Base: cmp.Or(d.stored.savedEtag, d.file.Etag), Intent: d.draft.intent, Gone: errors.Is(d.onDisk.problem, ErrGone), CutOff: d.onDisk.condition == cutOff}
	if !bytes.Equal(d.saved, d.file.Text) {
		s.Intent = Autosave
	}
	if d.onDisk.problem != nil {
		s.Problem = d.onDisk.problem.Error()
	}
	return s
}

// hasNews reports whether anything has changed for the tabs since it was last asked.
func (a *audience) hasNews(now standing) bool {
	if now != a.standing {
		a.standing = now
		a.revision++
	}
	news := a.revision != a.announced
	a.announced = a.revision
	for tab := range a.tabs {
		news = news || tab.isOwedUpdate(a.revision)
	}
	return news
}

func (a *audience) count() int { return len(a.tabs) + a.others }

func (a *audience) hasOwnEditor() bool {
	for tab := range a.tabs {
		if !tab.viewer {
			return true
		}
	}
	return false
}

// stay notes that an editing tab is open now, and may be for that long without another sign.
func (a *audience) stay(long time.Duration) {
	now := time.Now()
	if a.since.IsZero() {
		a.since = now
	}
	if until := now.Add(long); until.After(a.until) {
		a.until = until
	}
}

// arrive notes an editing tab. One that comes back after a long time has been open for all that time, and longer.
func (a *audience) arrive(comesBack bool) {
	if comesBack && (a.lapsed || a.since.IsZero()) {
		a.since = time.Unix(0, 0)
	}
	a.stay(0)
}

func (a *audience) expire() {
	if !time.Now().Before(a.until) && a.others == 0 && !a.hasOwnEditor() {
		a.lapsed = a.lapsed || !a.since.IsZero()
		a.since = time.Time{}
	}
}

// pullAll has the tabs that don't follow every change catch up too.
func (a *audience) pullAll() {
	for tab := range a.tabs {
		tab.pulled = true
	}
}

// Register counts an editing tab that saves with Save and follows the file by other means, until leave is called.
func (d *Document) Register() (leave func()) {
	var joined *memory
	d.background(func() {
		joined = d.memory
		d.audience.others++
		d.audience.stay(0)
	})
	return func() {
		d.background(func() {
			if d.memory == joined {
				d.audience.others--
			}
			d.audience.stay(tabStays)
		})
	}
}

// Leave ends the tab. Its autosave edits are saved, and the last tab takes unsaved ones with it, unless it comes back.
func (t *Tab) Leave(comesBack bool) {
	d := t.d
	d.background(func() {
		a := &d.audience
		if _, joined := a.tabs[t]; !joined {
			return
		}
		delete(a.tabs, t)
		if t.viewer {
			return
		}
		a.stay(tabStays)
		d.saveAutosaved(whenIdle)
		if !comesBack && !a.hasOwnEditor() && !bytes.Equal(d.draft.text, d.saved) {
			d.setDraft(d.saved, notTyped)
			a.run = rand.Text()
			clear(a.rejoined)
		}
	})
}

package document

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// stored tracks what history has of the owner's memory, so that a restart finds all of it.
type stored struct {
	// entries are the versions that the running operation has made.
	entries []history.Entry
	// stale is set when the file or the choices have changed, and noteIsStale when the requests have.
	stale, noteIsStale bool
	// saved is that text as history last got it, and draft the etag of the draft that a restart
	// would begin with, if that is not the file.
	saved []byte
	draft string
	// savedEtag is that of saved, if it is not the file's.
	savedEtag string
	// choices lie in the text whose etag is choicesIn.
	choices   []choice
	choicesIn string
	// writing goes in the next note only.
	writing *writing
	// hasNewChoice is set if the running operation has opened one.
	hasNewChoice bool
	// hasChoices and tabsSince are as in the note.
	hasChoices bool
	tabsSince  time.Time
	// recalled is set once steps have been read from history, and allSteps when it has no more.
	recalled, allSteps bool
	losses             string
}

// note is the part of the owner's memory that is no version.
type note struct {
	Requests  []*request `json:"requests,omitempty"`
	TabsSince time.Time  `json:"tabsSince,omitzero"`
	// TabsLapsed is set if an earlier tab has been given up on, and may yet come back.
	TabsLapsed bool      `json:"tabsLapsed,omitempty"`
	Comments   []Comment `json:"comments,omitempty"`
	// Choices lie in the text whose etag is Draft.
	Choices []choice `json:"choices,omitempty"`
	Draft   string   `json:"draft,omitempty"`
	Intent  Intent   `json:"intent,omitempty"`
	Writing *writing `json:"writing,omitempty"`
	// Abandoned is the etag of half a file that a failed program has left.
	Abandoned string `json:"abandoned,omitempty"`
}

// writing describes a text that is about to be written.
type writing struct {
	Etag      string           `json:"etag"`
	Conflicts []merge.Conflict `json:"conflicts"`
	// Tab is set if the text is that tab's save as it was sent. Over is the etag that it replaces.
	Tab  string `json:"tab,omitempty"`
	Over string `json:"over,omitempty"`
}

// noteWriting comes before a write of the whole draft and more. Without it, a crash right after
// the write would bring back the older draft on top of it, forget the write's conflicts, or take a
// tab's save for another writer's.
func (d *Document) noteWriting(next State, conflicts []merge.Conflict, tab string) {
	if d.stored.draft != "" || len(conflicts) > 0 {
		d.record(next, history.Version{Who: whoWriting, Hidden: true})
	}
	if len(conflicts) > 0 || tab != "" && next.Etag != d.file.Etag {
		d.stored.writing, d.stored.noteIsStale = &writing{next.Etag, conflicts, tab, d.file.Etag}, true
	}
}

func (d *Document) record(state State, version history.Version) {
	version.Etag = state.Etag
	if version.Time.IsZero() {
		version.Time = time.Now()
	}
	d.stored.entries = append(d.stored.entries, history.Entry{Version: version, Content: state.Raw})
}

// store hands history all that a restart needs. It is called only where memory is consistent.
func (d *Document) store() {
	s := &d.stored
	if s.stale || !bytes.Equal(s.saved, d.saved) {
		s.noteIsStale = s.noteIsStale || s.hasChoices || len(d.choices) > 0
		d.recordDrafts()
	}
	d.handOver()
}

func (d *Document) recordDrafts() {
	s := &d.stored
	// The newest of these after the file's own version is the one that counts.
	saved := d.file.withText(d.saved)
	if saved.Etag != d.file.Etag || s.draft != "" && !slices.ContainsFunc(s.entries, func(e history.Entry) bool { return wasInFile(e.Version) }) {
		d.record(saved, history.Version{Who: whoDraft, Hidden: true, Base: d.file.Etag})
	}
	s.stale, s.saved, s.draft = false, d.saved, saved.Etag
	s.savedEtag = ""
	if saved.Etag != d.file.Etag {
		s.savedEtag = saved.Etag
	}
	if len(d.choices) > 0 && !bytes.Equal(d.draft.text, d.saved) {
		draft := d.file.withText(d.draft.text)
		d.record(draft, history.Version{Who: whoBase, Hidden: true})
		s.draft = draft.Etag
	}
	s.choices, s.choicesIn = slices.Clone(d.choices), s.draft
	if s.draft == d.file.Etag {
		s.draft = ""
	}
}

// handOver queues the operation's versions and the note as one commit.
func (d *Document) handOver() {
	s := &d.stored
	var encoded *[]byte
	if s.noteIsStale || !s.tabsSince.Equal(d.audience.since) {
		n := note{Requests: d.requests, TabsSince: d.audience.since, TabsLapsed: d.audience.lapsed, Writing: s.writing, Comments: d.comments}
		if d.onDisk.writer == failed || d.write.urgency == overAPart {
			n.Abandoned = d.onDisk.part.Etag
		}
		if len(s.choices) > 0 {
			n.Choices, n.Draft, n.Intent = s.choices, s.choicesIn, max(d.draft.intent, Unsaved)
		}
		data, _ := json.Marshal(n)
		encoded, s.writing = &data, nil
		s.noteIsStale, s.tabsSince, s.hasChoices = false, n.TabsSince, len(n.Choices) > 0
	}
	if len(s.entries) > 0 || encoded != nil {
		d.journal.add(s.entries, encoded)
		s.entries = nil
	}
}

func (d *Document) readNote() (n note) {
	data, err := d.journal.store.Note(d.path)
	switch {
	case err != nil || data == nil:
	case bytes.HasPrefix(data, []byte("[")): // as format 1 was first written: only the requests
		err = json.Unmarshal(data, &n.Requests)
		for _, r := range n.Requests {
			r.Since = r.Started
		}
	default:
		err = json.Unmarshal(data, &n)
	}
	if err != nil {
		slog.Warn("reading the open requests and choices", "file", d.path, "error", err)
		return note{}
	}
	return n
}

// secure returns once the file's state is in history, also when history has lost versions since it was recorded.
func (d *Document) secure() error {
	d.handOver()
	if err := d.journal.flush(); err != nil {
		return err
	}
	if losses := d.journal.losses(); losses != d.stored.losses {
		d.stored.losses = losses
		if _, found := d.findInHistory(d.file.Etag); !found {
			d.record(d.file, history.Version{Who: whoOpened})
			d.steps, d.stored.allSteps = nil, true
		}
		d.stored.stale, d.stored.noteIsStale = true, true
		d.store()
		d.listener.Changed()
	}
	return d.journal.flush()
}

// find returns the state with that etag.
func (d *Document) find(etag string) (State, bool) {
	if etag == d.file.Etag {
		return d.file, true
	}
	if state, found := stateAmong(slices.Concat(d.stored.entries, d.journal.queued()), etag); found {
		return state, true
	}
	return d.findInHistory(etag)
}

func (d *Document) findInHistory(etag string) (State, bool) {
	for version := range d.journal.versions() {
		if version.Etag != etag {
			continue
		}
		if state, found := d.journal.state(version); found {
			return state, true
		}
	}
	return State{}, false
}

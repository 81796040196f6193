package document

import (
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"htmlclay/server/history"
)

// Request is a program's turn at the file. While one is open, autosaves go to the draft.
type Request struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
}

type request struct {
	Request
	// Seen are the etags of the states that the program may have read, oldest first.
	Seen []string `json:"seen"`
	// Passed are those that a write during the request has replaced, which may not have been the program's own.
	Passed []string `json:"passed,omitempty"`
	// guessed are the etags of the writes made while other requests were open too.
	guessed []string
	// doubt is the last of those, if this program would have meant to drop what was merged back into it.
	doubt   *write
	changed bool
}

// Begin opens a request, before its program starts.
func (d *Document) Begin(r Request) {
	d.background(func() error {
		d.check(false)
		if d.draft.intent == Autosave && len(d.requests) == 0 || d.draft.owed {
			d.saveNow()
		}
		d.requests = append(d.requests, &request{Request: r, Seen: []string{d.file.Etag}})
		d.storeRequests()
		return nil
	})
}

// End closes a request. By its return the program's last write is taken in, and what was held
// back for it is saved. It reports whether the request changed the file.
func (d *Document) End(id string, succeeded bool) (changed bool) {
	d.background(func() error {
		i := slices.IndexFunc(d.requests, func(r *request) bool { return r.ID == id })
		if i < 0 {
			return nil
		}
		ended := d.requests[i]
		if d.check(false); d.file.waiting != nil && len(d.requests) == 1 {
			d.file.vouchedFor = succeeded
			d.check(true)
			d.file.vouchedFor = false
		}
		d.requests = slices.Delete(d.requests, i, i+1)
		if ended.doubt != nil && slices.Contains(ended.guessed, ended.doubt.next.Etag) {
			d.noteDoubt(*ended.doubt, ended.doubt.previous, Kept)
		}
		d.claimWrites(ended)
		d.storeRequests()
		changed = ended.changed
		if d.draft.owed {
			d.saveNow()
		}
		d.saveIfDue()
		return nil
	})
	return changed
}

// OpenRequests returns the requests that are open, which after a restart are those of the last run.
func (d *Document) OpenRequests() (open []Request, err error) {
	err = d.do(func() error {
		for _, r := range d.requests {
			open = append(open, r.Request)
		}
		return nil
	})
	return open, err
}

// authorOfWrite labels another writer's version. Among several programs it is a guess, which claimWrites mends.
func (d *Document) authorOfWrite(base string) history.Version {
	if len(d.requests) == 0 {
		return history.Version{Who: whoOutside, Base: base}
	}
	return d.requests[0].label(history.Version{Base: base})
}

func (r *request) label(version history.Version) history.Version {
	version.Who, version.Command, version.Request, version.Text = whoProgram, r.Command, r.ID, r.Text
	return version
}

// noteAuthors marks the requests that may have written state.
func (d *Document) noteAuthors(state State) {
	for _, r := range d.requests {
		if len(d.requests) == 1 {
			r.changed = true
		} else {
			r.guessed = append(r.guessed, state.Etag)
		}
	}
}

// claimWrites gives the writes of unknown authorship to the first request that ends after them:
// programs write, then exit.
func (d *Document) claimWrites(ended *request) {
	for _, etag := range ended.guessed {
		for _, other := range d.requests {
			other.guessed = slices.DeleteFunc(other.guessed, func(e string) bool { return e == etag })
		}
		version, err := d.journal.find(func(v history.Version) bool { return v.Etag == etag && v.Who == whoProgram })
		if err == nil {
			version = ended.label(version)
			err = d.journal.store.Update(d.path, version)
		}
		if err != nil {
			slog.Warn("naming a version's author", "file", d.path, "error", err)
			continue
		}
		ended.changed, d.undoable = true, undoLabel(version)
	}
}

func (d *Document) dropRequests() {
	if len(d.requests) > 0 {
		d.requests = nil
		d.storeRequests()
	}
}

func (d *Document) storeRequests() {
	var note []byte
	if len(d.requests) > 0 {
		note, _ = json.Marshal(d.requests)
	}
	d.journal.setNote(note)
}

func (d *Document) storedRequests() (requests []*request) {
	note, err := d.journal.store.Note(d.path)
	if err == nil && note != nil {
		err = json.Unmarshal(note, &requests)
	}
	if err != nil {
		slog.Warn("reading the open requests", "file", d.path, "error", err)
		return nil
	}
	return requests
}

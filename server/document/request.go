package document

import (
	"log/slog"
	"slices"
	"time"

	"htmlclay/server/history"
)

// Request is a program's turn at the file. While one is open, autosaves stay out of the file.
type Request struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	// InProcess is set if its program can't end it once the app has stopped.
	InProcess bool `json:"inProcess,omitempty"`
}

type request struct {
	Request
	// Since is when its program could first read the file.
	Since time.Time `json:"since"`
	// Files are the etags that the files which the page loads had then.
	Files map[string]string `json:"files,omitempty"`
	// Unclaimed are the etags of the raw writes made while other requests were open too.
	Unclaimed []string `json:"unclaimed,omitempty"`
	// foundCutOff and foundMissing are set if the file was so before it began.
	foundCutOff, foundMissing bool
	// suspects are the paths of loaded files that were cut off when another request failed.
	suspects []string
}

// outcome is how a request has ended.
type outcome int

const (
	running outcome = iota
	succeeded
	failed
)

// Begin opens a request, before its program starts.
func (d *Document) Begin(r Request) {
	d.background(func() {
		d.look()
		d.saveAutosaved(duringRequest)
		d.settle()
		d.requests = append(d.requests, &request{Request: r, Since: d.tick(), Files: d.loaded.Mark(d.file.Text), foundCutOff: d.onDisk.condition == cutOff, foundMissing: d.onDisk.isMissing()})
		d.stored.noteIsStale = true
		d.forgetAction(r.ID) // an id may be used again
	})
}

// End closes a request. By its return the program's last write is taken in, half a file that it
// left by failing is replaced, and what was held back for it is saved. It reports whether the
// request has failed and left no file: unless that has only moved, PutBack mends it.
func (d *Document) End(id string, ok bool) (leftNoFile bool) {
	d.background(func() {
		if i := slices.IndexFunc(d.requests, func(r *request) bool { return r.ID == id }); i >= 0 {
			ended := d.requests[i]
			d.end(ended, ok)
			leftNoFile = !ok && !ended.foundMissing && d.onDisk.isMissing()
		}
	})
	return leftNoFile
}

func (d *Document) end(ended *request, ok bool) {
	d.look()
	switch last := len(d.requests) == 1; {
	case d.onDisk.condition == cutOff && !ok && !ended.foundCutOff:
		d.write.hurry(overAPart)
	case d.onDisk.condition != beingWritten:
	case last && ok && d.onDisk.writer == running:
		d.onDisk.writer, d.onDisk.deadline = succeeded, time.Time{}
		d.look()
	case last:
		d.onDisk.writer, d.onDisk.deadline = failed, time.Time{}
		d.look()
	case !ok:
		// Another request's program may be the one that is writing, so it gets the usual time.
		d.onDisk.writer, d.onDisk.deadline = failed, time.Now().Add(cutOffPatience)
	}
	d.requests = slices.DeleteFunc(d.requests, func(r *request) bool { return r == ended })
	d.stored.noteIsStale = true
	d.claimWrites(ended)
	d.claimFiles(ended, ok)
	d.saveAutosaved(duringRequest)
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

// authorOfRawWrite labels a raw write. Among several programs it is a guess, which claimWrites mends.
func (d *Document) authorOfRawWrite(base string) history.Version {
	if len(d.requests) == 0 {
		return history.Version{Who: whoOutside, Base: base}
	}
	return d.requests[0].label(history.Version{Base: base})
}

func (r *request) label(version history.Version) history.Version {
	version.Who, version.Command, version.Request, version.Text = whoProgram, r.Command, r.ID, r.Text
	return version
}

// creditRequests notes a raw write as the open request's, or as one that some open request will claim.
func (d *Document) creditRequests(state State) {
	if len(d.requests) == 1 {
		d.noteAction(d.authorOfRawWrite(""))
		return
	}
	for _, r := range d.requests {
		r.Unclaimed = append(r.Unclaimed, state.Etag)
	}
	d.stored.noteIsStale = true
}

// claimWrites gives the writes of unknown authorship to the first request that ends after them:
// programs write, then exit.
func (d *Document) claimWrites(ended *request) {
	d.store()
	for _, etag := range ended.Unclaimed {
		for _, other := range d.requests {
			other.Unclaimed = slices.DeleteFunc(other.Unclaimed, func(e string) bool { return e == etag })
		}
		for i := range d.choices {
			if d.choices[i].Write == etag {
				d.choices[i].Request = ended.ID
			}
		}
		version, found := d.journal.find(func(v history.Version) bool { return v.Etag == etag && v.Who == whoProgram })
		if !found {
			continue
		}
		version = ended.label(version)
		if err := d.journal.store.Update(d.path, version); err != nil {
			slog.Warn("naming a version's author", "file", d.path, "error", err)
			continue
		}
		d.noteAction(version)
	}
}

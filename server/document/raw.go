package document

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"htmlclay/server/document/guess"
	"htmlclay/server/document/passage"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

const (
	// Raw writes that come quicker than this are a script's loop.
	racingWithin = 300 * time.Millisecond
	// Steps are forgotten beyond this many features, and read from history again when a write needs them.
	keptFeatures, keptSteps = 1 << 13, 8
	// The first raw write is compared with this much of history, and no write with more than the most.
	firstSteps, firstBytes = 32, 4 << 20
	mostSteps, mostBytes   = 4096, 1 << 30
)

// takeIn makes a raw write the file's state, and carries over what its writer didn't see.
func (d *Document) takeIn(next State) {
	previous, before, draft := d.file, d.draft.text, d.draft.text
	write := d.describe(next)
	base, earlier := previous, d.earlier
	write.Read = func(etag string) []byte {
		if etag == earlier.Etag {
			return earlier.Text
		}
		state, _ := d.find(etag)
		return state.Text
	}
	verdict := guess.Judge(write)
	if !bytes.Equal(verdict.Base, previous.Text) {
		base = previous.withText(verdict.Base)
		d.record(base, history.Version{Who: whoBase, Hidden: true})
		d.write.mergesBack = true
	}
	version := d.authorOfRawWrite(base.Etag)
	version.Found = d.resuming
	if verdict.Alone {
		d.recordUnsaved(draft)
		d.saved = previous.Text
		draft = previous.Text
	}
	d.setFile(next, write.Difference, version, false)
	if len(d.requests) > 1 {
		d.steps[0].Request = ""
	}
	how := merge.Merge
	if verdict.BringsBack {
		how = merge.Again
	}
	isClean := d.carryOver(how, base.Text, draft, version.Request)
	if verdict.Offer != nil {
		// An offer that was put together from several steps may say a word twice. The page as it was does not.
		if passage.Multiplies(verdict.Offer, before, next.Text) {
			verdict.Offer = before
		}
		onlyTyping := isClean && base.Etag == previous.Etag && !d.draft.replayed
		d.offerBack(verdict.Offer, verdict.Both, onlyTyping, version.Request)
	}
	if verdict.Unsure && base.Etag != previous.Etag {
		d.offerAsWritten(previous.Text, draft, version.Request)
	}
	if text := write.Overlooked(verdict, before, d.draft.text, d.otherVersions()); text != nil {
		d.offer(Dropped, passage.Between(d.draft.text, text), version.Request)
	}
	d.write.lastRaw = time.Now()
	d.creditRequests(next)
	d.store()
}

// describe gathers what is known around a raw write.
func (d *Document) describe(next State) guess.Write {
	write := guess.Write{
		Text: next.Text, Etag: next.Etag, Previous: d.file.Text, Page: d.draft.text, TabsSince: d.audience.since,
		Racing: time.Since(d.write.lastRaw) < racingWithin, FromGit: sync.OnceValue(d.disk.FromGit),
	}
	if d.draft.intent == Autosave {
		write.Draft = d.draft.text
	} else if !bytes.Equal(d.saved, d.file.Text) {
		write.Draft = d.saved
	}
	size := max(len(next.Text), 1)
	most := min(mostSteps, mostBytes/size)
	if !d.stored.recalled {
		d.stored.recalled = true
		d.recallSteps(max(2, min(firstSteps, firstBytes/size)))
	}
	for {
		write.Steps, write.Difference = slices.Clone(d.steps), guess.Compare(d.file.Text, next.Text, d.steps)
		if d.stored.allSteps || len(d.steps) >= most || !write.MayBeOlder() {
			break
		}
		d.recallSteps(min(most, 4*len(d.steps)))
	}
	for _, r := range d.requests {
		write.Requests = append(write.Requests, guess.Request{ID: r.ID, Steps: d.stepsSince(r)})
	}
	return write
}

func (d *Document) stepsSince(r *request) int {
	if i := slices.IndexFunc(d.steps, func(s guess.Step) bool { return s.Time.Before(r.Since) }); i >= 0 {
		return i
	}
	return len(d.steps)
}

// addStep notes a change of the file, and forgets the oldest steps if there are many.
func (d *Document) addStep(step guess.Step) {
	d.steps = slices.Insert(d.steps, 0, step)
	features := 0
	for i, step := range d.steps {
		if features += 1 + len(step.Difference); features > keptFeatures && i >= keptSteps {
			d.steps, d.stored.allSteps = slices.Delete(d.steps, i, len(d.steps)), false
			break
		}
	}
}

// recallSteps reads steps from history until that many are in memory, or all.
func (d *Document) recallSteps(wanted int) {
	if d.stored.allSteps || len(d.steps) >= wanted {
		return
	}
	d.store()
	var newer history.Version
	var newerText []byte
	passed := 0
	for version := range d.journal.fileStates() {
		if passed++; passed <= len(d.steps) && newerText == nil {
			continue
		}
		state, found := d.journal.state(version)
		if !found {
			continue
		}
		if slices.ContainsFunc(d.requests, func(r *request) bool { return slices.Contains(r.Unclaimed, newer.Etag) }) {
			newer.Request = "" // its label is a guess
		}
		if newerText != nil {
			d.steps = append(d.steps, stepOf(version.Etag, newer, guess.Compare(state.Text, newerText, nil)))
		}
		if len(d.steps) >= wanted {
			return
		}
		newer, newerText = version, state.Text
	}
	d.stored.allSteps = true
}

func stepOf(from string, version history.Version, difference guess.Difference) guess.Step {
	step := guess.Step{
		From: from, Base: version.Base, By: guess.Person, Time: version.Time,
		Found: version.Found, Replayed: version.Replayed, Difference: difference,
	}
	switch {
	case version.Found:
	case version.Who == whoProgram:
		step.By, step.Request = guess.Program, version.Request
	case version.Who == whoOutside, version.Who == whoOpened:
		step.By = guess.Outside
	}
	return step
}

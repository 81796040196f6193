package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"htmlclay/server/markup"
)

const (
	// An editor may move the file away before it writes the new one.
	missingPatience = time.Second
	// A file that looks cut off is believed after this long without a write.
	cutOffPatience = 3 * time.Second
)

var (
	// ErrTooLarge refuses a page past the size limit.
	ErrTooLarge = fmt.Errorf("it is larger than %d MiB; split it, or move its images to files beside it", markup.MaxSize>>20)
	// ErrGone refuses to recreate a file that was deleted or moved.
	ErrGone = errors.New("was deleted or moved away")
	// ErrBeingWritten refuses a save while another writer is halfway.
	ErrBeingWritten = errors.New("is being written by another program; the save will work when that has finished")
)

// file is what the owner knows of the file on disk.
type file struct {
	// State is its last whole content.
	State
	info fs.FileInfo
	// fault says why the disk doesn't hold State; torn is what it holds instead, if that is in history.
	fault error
	torn  *State
	// waiting runs while the disk holds something that a writer may be about to finish.
	waiting    *time.Timer
	writeError error
	// vouchedFor is set while the write of a program that has reported success is being judged.
	vouchedFor bool
}

func (f *file) stopWaiting() {
	if f.waiting != nil {
		f.waiting.Stop()
		f.waiting = nil
	}
}

func readFile(path string) ([]byte, fs.FileInfo, error) {
	// A link put in the file's place could lead anywhere, and opening a pipe would block.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, errors.New("it is no longer a plain file; open it again")
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer opened.Close()
	return readAll(opened)
}

// Read returns the content of a document that has no owner.
func Read(opened *os.File) (State, error) {
	raw, _, err := readAll(opened)
	return stateOf(raw), err
}

func readAll(opened *os.File) ([]byte, fs.FileInfo, error) {
	info, err := opened.Stat()
	if err != nil {
		return nil, nil, err
	}
	if info.Size() > markup.MaxSize {
		return nil, nil, ErrTooLarge
	}
	MakeRoom(int(info.Size()))
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(opened, markup.MaxSize))
	return content.Bytes(), info, err
}

// Notice has the document look at its file soon. It never blocks.
func (d *Document) Notice() {
	if d.checkDue.Swap(true) {
		return
	}
	go func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.checkDue.Store(false)
		if d.loaded && !d.closed {
			wasHeld := d.held()
			if d.check(false); wasHeld {
				d.saveIfDue()
			}
		}
	}()
}

// check takes in whatever another writer has put in the file. Until final, it waits for a writer
// that seems to be halfway.
func (d *Document) check(final bool) {
	if !final && d.stillHolds(d.file.Raw) {
		d.file.stopWaiting()
		d.setFault(nil, nil)
		return
	}
	raw, info, err := readFile(d.path)
	d.file.stopWaiting()
	switch {
	case errors.Is(err, fs.ErrNotExist) && !final && !errors.Is(d.file.fault, ErrGone):
		d.checkAgain(missingPatience)
	case errors.Is(err, fs.ErrNotExist):
		d.setFault(fmt.Errorf("%s %w", d.name(), ErrGone), nil)
		if to := d.newName(); to != "" {
			d.listener.Renamed(to)
		}
	case err != nil:
		d.setFault(fmt.Errorf("%s can't be read: %w", d.name(), err), nil)
	case bytes.Equal(raw, d.file.Raw):
		d.file.info = info
		d.setFault(nil, nil)
	case d.file.torn != nil && bytes.Equal(raw, d.file.torn.Raw):
	default:
		d.file.info = info
		d.consider(stateOf(raw), final)
	}
}

// stillHolds compares the file with raw without reading all of it into memory.
func (d *Document) stillHolds(raw []byte) bool {
	info, err := os.Lstat(d.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(raw)) {
		return false
	}
	opened, err := os.Open(d.path)
	if err != nil {
		return false
	}
	defer opened.Close()
	chunk := make([]byte, min(len(raw)+1, 64<<10))
	for {
		n, err := opened.Read(chunk)
		if !bytes.HasPrefix(raw, chunk[:n]) {
			return false
		}
		if raw = raw[n:]; err != nil {
			d.file.info = info
			return err == io.EOF && len(raw) == 0
		}
	}
}

func (d *Document) checkAgain(after time.Duration) {
	var timer *time.Timer
	timer = time.AfterFunc(after, func() {
		d.background(func() error {
			// A program may take its time over a write; the end of its request settles that.
			if d.file.waiting == timer && (len(d.requests) == 0 || d.newName() != "") {
				d.check(true)
				d.saveIfDue()
			}
			return nil
		})
	})
	d.file.waiting = timer
}

func (d *Document) consider(next State, final bool) {
	switch {
	case !markup.CutOff(d.file.Text, next.Text), final && couldBeWhole(d.file.Text, next.Text, d.file.vouchedFor):
		d.takeIn(next)
	case !final:
		d.checkAgain(cutOffPatience)
	default:
		version := d.authorOfWrite(d.file.Etag)
		version.Torn = true
		d.record(next, version)
		d.noteAuthors(next)
		d.setTorn(next)
		d.draft.kept = ""
		d.keepIfDue()
	}
}

func (d *Document) setTorn(torn State) {
	d.setFault(fmt.Errorf("%s was emptied or cut off on disk. If that is meant, close its tabs and open it again", d.name()), &torn)
}

var closingTags = regexp.MustCompile(`(?i)(\s|</body>|</html>)*$`)

// couldBeWhole reports whether a text that looks cut off may just do without closing tags: it ends as
// the page did before them, or its writer says that it is finished.
func couldBeWhole(previous, next []byte, vouchedFor bool) bool {
	tail := previous[max(0, len(previous)-256):]
	ending := closingTags.Find(tail)
	tail = tail[:len(tail)-len(ending)]
	if next = bytes.TrimSpace(next); !bytes.HasSuffix(next, []byte(">")) {
		return len(next) > 0 && bytes.HasSuffix(next, tail)
	}
	neverHadThem := len(bytes.TrimSpace(ending)) == 0
	return neverHadThem || bytes.HasSuffix(next, tail[max(0, len(tail)-64):]) || vouchedFor && !bytes.HasPrefix(previous, next)
}

// takeIn makes another writer's text the file's state, and carries over what that writer didn't see.
func (d *Document) takeIn(next State) {
	base := d.baseOfWrite(next)
	previous, mine := d.file.State, d.draft.text
	text, conflicts, err := merged(base.Text, mine, next.Text)
	if err != nil {
		slog.Warn("outside write", "file", d.path, "error", err)
		d.record(d.file.withText(mine), versionBy(whoPage))
		text = next.Text
	}
	if base.Etag != previous.Etag {
		d.draft.intent, d.draft.owed = Autosave, true
	}
	d.file.State = next
	d.setWriteError(nil)
	d.setFault(nil, nil)
	d.setDraft(text)
	d.noteConflict(base.Text, mine, next.Text, conflicts)
	d.listener.Written(next, false)

	d.draft.kept = ""
	d.record(next, d.authorOfWrite(base.Etag))
	d.keepIfDue()
	d.sawProgramWrite(write{base: base, previous: previous, next: next, draftBefore: mine, draftAfter: text})
}

func (d *Document) setFault(fault error, torn *State) {
	if fault == nil && d.file.fault == nil {
		return
	}
	d.file.fault, d.file.torn = fault, torn
	d.announce()
	d.listener.Changed()
}

// newName looks in the file's folder for the same file under another name with the same extension.
func (d *Document) newName() string {
	if _, err := os.Lstat(d.path); err == nil {
		return ""
	}
	folder := filepath.Dir(d.path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(strings.ToLower(filepath.Ext(entry.Name())), ".html") {
			continue
		}
		// Inode numbers are reused, so a new file can have the number of one that was deleted.
		info, err := entry.Info()
		if err == nil && os.SameFile(info, d.file.info) && info.ModTime().Equal(d.file.info.ModTime()) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return ""
}

package atomicfile

import (
	"errors"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// saveWhileHeld runs release once the save is well under way.
func saveWhileHeld(path string, release func()) error {
	return ReplaceWhen(path, []byte("new"), []byte("old"), func() error {
		time.AfterFunc(2*readerPatience, release)
		return nil
	})
}

func TestAnAppendDuringASaveIsNotOverwritten(t *testing.T) {
	path := newFile(t, "old")
	writer, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	err = saveWhileHeld(path, func() {
		_, _ = writer.WriteString(" and more")
		_ = writer.Close()
	})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	wantContent(t, path, "old and more")
}

func TestAReaderThatForbidsWritingIsWaitedOut(t *testing.T) {
	path := newFile(t, "old")
	reader, err := openWithin(0, path, windows.GENERIC_READ, windows.FILE_SHARE_READ)
	must(t, err)
	if err := Replace(path, []byte("new"), []byte("old")); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	wantContent(t, path, "old")
	must(t, saveWhileHeld(path, func() { _ = reader.Close() }))
	wantContent(t, path, "new")
}

func TestAReaderThatStaysDoesNotStopASave(t *testing.T) {
	path := newFile(t, "old")
	reader, err := os.Open(path)
	must(t, err)
	defer reader.Close()
	must(t, Replace(path, []byte("new"), []byte("old")))
	wantContent(t, path, "new")
}

func TestNobodyWritesBetweenTheComparisonAndTheWrite(t *testing.T) {
	path, other := newFile(t, "old"), newFile(t, "other")
	held, err := openToOverwrite(path)
	must(t, err)
	if os.WriteFile(path, []byte("unseen"), 0o600) == nil || os.Rename(other, path) == nil {
		t.Error("another writer got in")
	}
	must(t, held.Close())
	wantContent(t, path, "old")
}

package watch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func closing(t *testing.T, w *Watcher) *Watcher {
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

// A follower does what a document does: it rereads its file each time that it is told to.
type follower struct {
	path   string
	told   chan struct{}
	remove func()
}

func follow(w *Watcher, path string) *follower {
	f := &follower{path: path, told: make(chan struct{}, 1)}
	f.remove = w.Add(path, func() {
		select {
		case f.told <- struct{}{}:
		default:
		}
	})
	return f
}

// sees waits to be told of this content, which is "" for a missing file.
func (f *follower) sees(t *testing.T, want string) {
	t.Helper()
	for deadline := time.After(20 * time.Second); ; {
		select {
		case <-f.told:
			if content, _ := os.ReadFile(f.path); string(content) == want {
				return
			}
		case <-deadline:
			t.Fatalf("never told that %s holds %q", f.path, want)
		}
	}
}

// settle waits until all earlier events have been handled and forgets them, so that the next step has to cause its own.
func (f *follower) settle(t *testing.T, w *Watcher) {
	t.Helper()
	for range 2 { // Calls within one batch come in any order.
		marker := follow(w, filepath.Join(t.TempDir(), "marker"))
		write(t, marker.path, "here")
		marker.sees(t, "here")
		marker.remove()
	}
	select {
	case <-f.told:
	default:
	}
}

func TestWaysToChangeAFile(t *testing.T) {
	for name, change := range map[string]func(t *testing.T, f *follower){
		"in place": func(t *testing.T, f *follower) { write(t, f.path, "new") },
		"renamed over": func(t *testing.T, f *follower) {
			write(t, f.path+".tmp", "new")
			must(t, os.Rename(f.path+".tmp", f.path))
		},
		"moved away first": func(t *testing.T, f *follower) {
			must(t, os.Rename(f.path, f.path+"~"))
			f.sees(t, "")
			write(t, f.path, "new")
		},
		"deleted first": func(t *testing.T, f *follower) {
			must(t, os.Remove(f.path))
			f.sees(t, "")
			write(t, f.path, "new")
		},
		"folder renamed": func(t *testing.T, f *follower) {
			must(t, os.Rename(filepath.Dir(f.path), filepath.Dir(f.path)+".old"))
			f.sees(t, "")
			write(t, f.path, "new")
		},
		"ancestor recreated at once": func(t *testing.T, f *follower) {
			must(t, os.RemoveAll(filepath.Join(f.path, "..", "..", "..")))
			write(t, f.path, "new")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, w := filepath.Join(t.TempDir(), "a", "b", "c", "page.html"), closing(t, New())
			write(t, path, "old")
			f := follow(w, path)
			change(t, f)
			f.sees(t, "new")
			f.settle(t, w)
			write(t, path, "still watched")
			f.sees(t, "still watched")
		})
	}
}

func TestOnlyTheConcernedAreTold(t *testing.T) {
	w, dir := closing(t, New()), t.TempDir()
	written := filepath.Join(dir, "written")
	removed, kept, other := follow(w, written), follow(w, written), follow(w, filepath.Join(dir, "other"))
	removed.remove()
	removed.remove()
	write(t, written, "new")
	kept.sees(t, "new")
	kept.settle(t, w)
	if len(removed.told) > 0 || len(other.told) > 0 {
		t.Errorf("told the removed one %d times and the other %d", len(removed.told), len(other.told))
	}
	if w.poll.Stop() {
		t.Error("a timer is running")
	}
	kept.remove()
	other.remove()
	if left := w.events.WatchList(); len(left) > 0 {
		t.Errorf("still watching %v", left)
	}
}

func TestALostWatchIsNoticedAndSetAgain(t *testing.T) {
	t.Parallel()
	events, err := fsnotify.NewWatcher()
	must(t, err)
	path, w := filepath.Join(t.TempDir(), "page.html"), closing(t, start(events, true))
	write(t, path, "old")
	f := follow(w, path)
	for _, name := range events.WatchList() {
		must(t, events.Remove(name))
	}
	write(t, path, "unannounced")
	f.sees(t, "unannounced")
	if !slices.Contains(events.WatchList(), filepath.Dir(path)) {
		t.Errorf("watching only %v", events.WatchList())
	}
}

func TestPollsWithoutEvents(t *testing.T) {
	t.Parallel()
	f := follow(closing(t, start(nil, false)), filepath.Join(t.TempDir(), "folder", "page.html"))
	for _, content := range []string{"one", "longer"} {
		write(t, f.path, content)
		f.sees(t, content)
	}
	must(t, os.Remove(f.path))
	f.sees(t, "")
}

package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/fsnotify/fsnotify"

	"htmlclay/server/atomicfile"
)

func TestAncestorSwapped(t *testing.T) {
	w, root := closing(t, New()), t.TempDir()
	write(t, root+"/a/b/c/page", "old")
	write(t, root+"/next/b/c/page", "new")
	f := follow(w, root+"/a/b/c/page")
	must(t, os.Rename(root+"/a", root+"/previous"))
	must(t, os.Rename(root+"/next", root+"/a"))
	f.sees(t, "new")
	f.settle(t, w)
	write(t, f.path, "still watched")
	f.sees(t, "still watched")
}

func TestSymlinksAreFollowedAsTheyChange(t *testing.T) {
	w, root := closing(t, New()), t.TempDir()
	write(t, root+"/one/page", "one")
	write(t, root+"/two/page", "two")
	must(t, os.Symlink("one", root+"/current"))
	must(t, os.Symlink(root+"/current/page", root+"/link"))
	must(t, os.Symlink("loop", root+"/loop"))
	follow(w, root+"/loop")
	f := follow(w, root+"/link")
	write(t, root+"/one/page", "edited")
	f.sees(t, "edited")
	f.settle(t, w)
	must(t, os.Remove(root+"/current"))
	must(t, os.Symlink("two", root+"/current"))
	f.sees(t, "two")
	f.settle(t, w)
	write(t, root+"/two/page", "edited too")
	f.sees(t, "edited too")
}

func TestWritesThroughAnotherHardLink(t *testing.T) {
	w, first, second, third := closing(t, New()), t.TempDir()+"/page", t.TempDir()+"/page", t.TempDir()+"/page"
	write(t, first, "old")
	a := follow(w, first)
	must(t, os.Link(first, second))
	must(t, os.Link(first, third))
	b := follow(w, second)
	b.settle(t, w)
	write(t, third, "both see this")
	a.sees(t, "both see this")
	b.sees(t, "both see this")

	a.remove()
	must(t, os.Rename(first, first+".moved"))
	b.settle(t, w)
	write(t, third, "the second still does")
	b.sees(t, "the second still does")
}

func TestLostEventsCauseARescan(t *testing.T) {
	w := closing(t, New())
	f := follow(w, t.TempDir()+"/page")
	must(t, w.events.Remove(filepath.Dir(f.path)))
	write(t, f.path, "unreported")
	w.events.Errors <- fsnotify.ErrEventOverflow
	f.sees(t, "unreported")
	f.settle(t, w)
	write(t, f.path, "watched again")
	f.sees(t, "watched again")
}

func TestKeepsUpWithSaves(t *testing.T) {
	w, dir := closing(t, New()), t.TempDir()
	var files []*follower
	for i := range 3 {
		write(t, fmt.Sprint(dir, "/", i), "0")
		files = append(files, follow(w, fmt.Sprint(dir, "/", i)))
	}
	for n := range 50 {
		for _, f := range files {
			must(t, atomicfile.Replace(f.path, fmt.Append(nil, n+1), fmt.Append(nil, n)))
		}
	}
	for _, f := range files {
		f.sees(t, "50")
		link := t.TempDir() + "/link"
		must(t, os.Link(f.path, link))
		f.settle(t, w)
		write(t, link, "through a link")
		f.sees(t, "through a link")
	}
}

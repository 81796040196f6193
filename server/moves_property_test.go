package server_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"htmlclay/server/control"
	"htmlclay/server/known"
)

var moveSeeds = flag.Int("move-seeds", 6, "how many runs of random moves to try")

// A shuffle does random things to files, with the app on and off, and knows whose history is whose.
type shuffle struct {
	*app
	random  *rand.Rand
	isOff   bool
	count   int
	folders []*modelFolder
	files   []*modelFile
	deleted []*modelFile
	// names have all been used, in some folder.
	names []string
}

type modelFolder struct {
	parent     *modelFolder
	name, host string
	isFar      bool
}

type modelFile struct {
	folder        *modelFolder
	name, content string
	// versions are the contents that the app has seen it with, oldest first.
	versions []string
	// Nobody could know a file again that is both moved and made anew between two looks of the app.
	isMoved, isRemade bool
}

func (f *modelFolder) path() string {
	if f.parent == nil {
		return f.name
	}
	return filepath.Join(f.parent.path(), f.name)
}

func (f *modelFolder) holds(other *modelFolder) bool {
	return other != nil && (other == f || f.holds(other.parent))
}

func (f *modelFile) path() string { return filepath.Join(f.folder.path(), f.name) }

func pick[T any](s *shuffle, from []T) T { return from[s.random.IntN(len(from))] }

func (s *shuffle) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shuffle) fresh(format string) string {
	s.count++
	return fmt.Sprintf(format, s.count)
}

func (s *shuffle) freshName() string {
	s.names = append(s.names, s.fresh("page%d.html"))
	return s.names[len(s.names)-1]
}

// put writes a file with a time of its own.
func (s *shuffle) put(f *modelFile) error {
	s.count++
	when := time.Unix(1_700_000_000+10*int64(s.count), 123_456_789)
	if err := os.WriteFile(f.path(), []byte(f.content), 0o644); err != nil {
		return err
	}
	return os.Chtimes(f.path(), when, when)
}

func (s *shuffle) fileAt(folder *modelFolder, name string) *modelFile {
	for _, f := range s.files {
		if f.folder == folder && f.name == name {
			return f
		}
	}
	return nil
}

func (s *shuffle) forget(f *modelFile) {
	s.files = slices.DeleteFunc(s.files, func(other *modelFile) bool { return other == f })
	if len(f.versions) > 0 {
		s.deleted = append(s.deleted, f)
	}
}

func (s *shuffle) historyOf(path string) (contents []string) {
	for _, version := range slices.Backward(must(s.Versions(path))) {
		contents = append(contents, string(must(s.Content(path, version.Number))))
	}
	return contents
}

// look opens a file, and compares its history and its hostname with the right ones.
func (s *shuffle) look(f *modelFile) string {
	s.t.Helper()
	opened, err := s.Do(s.t.Context(), control.Action{Verb: control.Open, Path: f.path()})
	s.check(err)
	if f.isMoved, f.isRemade = false, false; len(f.versions) == 0 || f.versions[len(f.versions)-1] != f.content {
		f.versions = append(f.versions, f.content)
	}
	if got := s.historyOf(f.path()); !slices.Equal(got, f.versions) {
		s.t.Fatalf("%s has the history %q, want %q", f.path(), got, f.versions)
	}
	host := must(url.Parse(opened.URL)).Host
	for _, folder := range s.folders {
		if folder.host != "" && (folder == f.folder) != (folder.host == host) {
			s.t.Fatalf("%s is on %s, and %s had %s", f.path(), host, folder.path(), folder.host)
		}
	}
	f.folder.host = host
	equal(s.t, string(must(os.ReadFile(f.path()))), f.content)
	return opened.URL
}

func (s *shuffle) lookAtAll() {
	s.t.Helper()
	for _, i := range s.random.Perm(len(s.files)) {
		s.look(s.files[i])
	}
	want, got := map[string]int{}, map[string]int{}
	for _, f := range s.deleted {
		want[strings.Join(f.versions, "")]++
	}
	for _, missing := range must(s.Do(s.t.Context(), control.Action{Verb: control.ListMissing})).Missing {
		got[strings.Join(s.historyOf(missing.Path), "")]++
	}
	if !maps.Equal(got, want) {
		s.t.Fatalf("the missing files have the histories %v, want %v", got, want)
	}
}

func (s *shuffle) create(folder *modelFolder, name string) *modelFile {
	f := &modelFile{folder: folder, name: name, content: page("the same template")}
	s.check(known.Create(s.dirs, f.path(), func() error { return s.put(f) }))
	s.files = append(s.files, f)
	s.t.Log("new", f.path())
	return f
}

func (s *shuffle) move(f *modelFile, folder *modelFolder) {
	name := s.freshName()
	if len(f.versions) > 0 && f.folder.isFar == folder.isFar && s.random.IntN(2) == 0 {
		name = pick(s, s.names)
	}
	from, isAcross := f.path(), f.folder.isFar != folder.isFar
	if f.isRemade || isAcross && len(f.versions) == 0 || from == filepath.Join(folder.path(), name) {
		return
	}
	if replaced := s.fileAt(folder, name); replaced != nil {
		s.forget(replaced)
	}
	f.folder, f.name, f.isMoved, f.isRemade = folder, name, true, isAcross
	s.t.Log("move", from, f.path())
	if isAcross {
		moveAcross(s.t, from, f.path())
	} else {
		s.check(os.Rename(from, f.path()))
	}
}

func (s *shuffle) exchange(a, b string) {
	s.t.Log("swap", a, b)
	s.check(os.Rename(a, a+".swap"))
	s.check(os.Rename(b, a))
	s.check(os.Rename(a+".swap", b))
}

func (s *shuffle) step() {
	folder, other := pick(s, s.folders), pick(s, s.folders)
	if len(s.files) < 2 {
		s.create(folder, s.freshName())
		return
	}
	f, second := pick(s, s.files), pick(s, s.files)
	canNest := folder.isFar == other.isFar && !folder.holds(other) && !other.holds(folder)
	switch s.random.IntN(14) {
	case 0:
		if name := pick(s, s.names); s.fileAt(folder, name) == nil {
			s.create(folder, name)
		}
	case 1, 2, 3:
		s.move(f, folder)
	case 4:
		if f != second && f.folder.isFar == second.folder.isFar && !f.isRemade && !second.isRemade && len(f.versions) > 0 && len(second.versions) > 0 {
			s.exchange(f.path(), second.path())
			f.folder, f.name, second.folder, second.name = second.folder, second.name, f.folder, f.name
			f.isMoved, second.isMoved = true, true
		}
	case 5:
		from := folder.path()
		if folder.name = s.fresh("folder%d"); canNest {
			folder.parent = other
		}
		s.t.Log("move", from, folder.path())
		s.check(os.Rename(from, folder.path()))
	case 6:
		if canNest {
			s.exchange(folder.path(), other.path())
			folder.parent, folder.name, other.parent, other.name = other.parent, other.name, folder.parent, folder.name
		}
	case 7:
		twin := &modelFile{folder: folder, name: s.freshName(), content: f.content}
		s.t.Log("copy", f.path(), twin.path())
		s.check(s.put(twin))
		s.files = append(s.files, twin)
	case 8:
		s.t.Log("delete", f.path())
		s.check(os.Remove(f.path()))
		s.forget(f)
	case 9:
		if !f.isMoved && len(f.versions) > 0 {
			s.saveAsAnEditor(f)
		}
	case 10, 11:
		if !s.isOff {
			s.t.Log("save", f.path())
			p := s.visit(f.name, s.look(f))
			f.content = page(s.fresh("typed %d"))
			equal(s.t, p.save(f.content).StatusCode, 200)
			f.versions = append(f.versions, f.content)
		}
	case 12:
		if !s.isOff {
			s.t.Log("close", f.path())
			s.look(f)
			_, err := s.Do(s.t.Context(), control.Action{Verb: control.Close, Path: f.path()})
			s.check(err)
		}
	case 13:
		s.toggle()
	}
}

func (s *shuffle) saveAsAnEditor(f *modelFile) {
	if !s.isOff {
		s.lookAtAll()
	}
	s.t.Log("delete and recreate", f.path())
	s.check(os.Remove(f.path()))
	f.content, f.isRemade = page(s.fresh("edited %d")), true
	s.check(s.put(f))
	if !s.isOff {
		s.look(f)
	}
}

func (s *shuffle) toggle() {
	if s.isOff = !s.isOff; s.isOff {
		s.t.Log("quit")
		s.stop()
		return
	}
	s.t.Log("start")
	s.boot()
	s.lookAtAll()
}

func TestHistoryBelongsToTheFile(t *testing.T) {
	for seed := range *moveSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := &shuffle{app: start(t), random: rand.New(rand.NewPCG(uint64(seed), 14))}
			t.Cleanup(func() {
				if s.isOff {
					s.boot()
				}
			})
			roots := []*modelFolder{{name: s.dirs.Home}, {name: s.dirs.Home}, {name: s.dirs.Home}}
			if disk := otherDisk(t); disk != "" {
				roots = append(roots, &modelFolder{name: disk, isFar: true})
			}
			for _, root := range roots {
				folder := &modelFolder{parent: root, name: s.fresh("folder%d"), isFar: root.isFar}
				s.check(os.Mkdir(folder.path(), 0o755))
				s.folders = append(s.folders, folder)
				s.look(s.create(folder, s.freshName()))
			}
			for range 80 {
				s.step()
			}
			if s.isOff {
				s.toggle()
			}
			s.lookAtAll()
		})
	}
}

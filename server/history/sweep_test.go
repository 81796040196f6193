package history_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/history"
)

var (
	trials = flag.Int("trials", 6, "how often TestSweep tries each kind of damage")
	seed   = flag.Uint64("seed", 1, "the seed of TestSweep")
)

// A specimen is a store's bytes, and all that it should give back.
type specimen struct {
	store []byte
	old   bool // from an older release
	files map[string]*specimenFile
}

type specimenFile struct {
	versions []history.Version // newest first
	content  map[int][]byte
	note     []byte
}

func specimenOf(t *testing.T, dir string, paths ...string) specimen {
	t.Helper()
	store, s := open(t, dir), specimen{files: map[string]*specimenFile{}}
	for _, path := range paths {
		f := &specimenFile{versions: versions(t, store, path), content: map[int][]byte{}}
		var err error
		for _, v := range f.versions {
			f.content[v.Number], err = store.Read(path, v.Number)
			must(t, err)
		}
		f.note, err = store.Note(path)
		must(t, err)
		s.files[path] = f
	}
	must(t, store.Close())
	s.store = readStore(t, dir)
	return s
}

func readStore(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(storeFile(dir))
	must(t, err)
	return data
}

// severalFiles has a long history, a pruned one, one of rewrites and moves, and a short one.
func severalFiles(t *testing.T) specimen {
	t.Helper()
	dir, random := t.TempDir(), seeded()
	store := open(t, dir)
	long, pruned, large := aged(160, 0, false), aged(80, 90, false), prose(random, 20_000)
	must(t, store.Commit("/short.html", nil, nil, entry([]byte("<p>One</p>")), entry([]byte("<p>Two</p>"))))
	for round := range 8 {
		must(t, store.Commit("/pruned.html", nil, nil, pruned[10*round:][:10]...))
		large = slices.Concat(large[15_000:], prose(random, 3000), large[:12_000])
		must(t, store.Commit("/large.html", nil, nil, entry(large)))
		must(t, store.Commit("/large.html", nil, new(fmt.Appendf(nil, `{"round":%d}`, round))))
		must(t, store.Commit(page, nil, nil, long[20*round:][:20]...))
	}
	must(t, store.Close())
	return specimenOf(t, dir, page, "/short.html", "/pruned.html", "/large.html")
}

// A harm changes a store, of which only the pages in used hold anything.
type harm func(random *rand.Rand, store []byte, used []int)

func flipWithin(reach int) harm {
	return func(random *rand.Rand, store []byte, used []int) {
		store[used[random.IntN(len(used))]+random.IntN(reach)] ^= 1 << random.IntN(8)
	}
}

func overwrite(size int, fill func(*rand.Rand) byte) harm {
	return func(random *rand.Rand, store []byte, used []int) {
		at := used[random.IntN(len(used))] + random.IntN(pageSize/size)*size
		for i := range size {
			store[at+i] = fill(random)
		}
	}
}

func randomByte(random *rand.Rand) byte { return byte(random.Uint32()) }

var harms = []struct {
	name string
	do   harm
}{
	{"a bit anywhere", flipWithin(pageSize)},
	{"a bit in a page's first 128 bytes", flipWithin(128)},
	{"8 bytes of noise", overwrite(8, randomByte)},
	{"512 bytes of noise", overwrite(512, randomByte)},
	{"a page of zeros", overwrite(pageSize, func(*rand.Rand) byte { return 0 })},
}

// Whatever is damaged, saving goes on, a read is right or says that it failed, and a loss is reported.
func TestSweep(t *testing.T) {
	old := specimenOf(t, folderWith(t, sample(t)), page, "/home/caf\u00e9.htmlclay")
	old.old = true
	for name, s := range map[string]specimen{"several files": severalFiles(t), "format 1": old} {
		var used []int
		for at := 0; at < len(s.store); at += pageSize {
			if len(bytes.Trim(s.store[at:][:pageSize], "\x00")) > 0 {
				used = append(used, at)
			}
		}
		for _, h := range harms {
			t.Run(name+"/"+h.name, func(t *testing.T) {
				var losses []int
				var peak uint64
				for trial := range *trials {
					damaged := bytes.Clone(s.store)
					h.do(rand.New(rand.NewPCG(*seed, uint64(trial))), damaged, used)
					t.Run(fmt.Sprint(trial), func(t *testing.T) {
						before := allocated()
						if lost := s.survive(t, damaged, trial%2 == 1); lost > 0 {
							losses = append(losses, lost)
						}
						peak = max(peak, allocated()-before)
					})
				}
				slices.Sort(losses)
				t.Logf("%d of %d trials lost versions; the most allocated was %d MB", len(losses), *trials, peak>>20)
				if len(losses) > 0 {
					t.Logf("of %d versions, they lost %d at the median and %d at most", s.count(), losses[len(losses)/2], slices.Max(losses))
				}
				if peak > 500<<20 {
					t.Error("a trial allocated too much")
				}
				if !s.old && strings.HasPrefix(h.name, "a bit") && len(losses) > 1+*trials/20 {
					t.Error("one flipped bit should rarely cost anything")
				}
			})
		}
	}
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

func (s specimen) count() (versions int) {
	for _, f := range s.files {
		versions += len(f.versions)
	}
	return versions
}

// survive uses a store that is damaged before it is opened, or while it is open. It returns how many versions are lost.
func (s specimen) survive(t *testing.T, damaged []byte, whileOpen bool) (lost int) {
	dir := folderWith(t, damaged)
	report, err := history.Check(dir)
	must(t, err)
	if whileOpen {
		must(t, os.WriteFile(storeFile(dir), s.store, 0o600))
	}
	store := open(t, dir)
	if whileOpen {
		overwriteStore(t, dir, damaged)
	}
	for path, f := range s.files {
		lost += f.saveAndRead(t, store, path)
	}
	// Older releases kept no checksum of a path, so a flipped bit there files the versions under another name.
	renamed := false
	for path := range s.files {
		renamed = renamed || s.old && bytes.Count(damaged, []byte(path)) < bytes.Count(s.store, []byte(path))
	}
	if lost > 0 && (store.Damage() == "" || report.Damage == "") && !renamed {
		t.Errorf("%d versions are lost; the app says %q and the check says %q", lost, store.Damage(), report.Damage)
	}
	must(t, store.Close())
	if strings.Contains(store.Damage(), "none was lost") && lost > 0 && !renamed {
		t.Errorf("%d versions are lost, and the app says %q", lost, store.Damage())
	}
	if report.Damage != "" {
		_, err = history.Repair(dir)
		must(t, err)
	}
	if after, err := history.Check(dir); err != nil || after.Damage != "" {
		t.Errorf("in the end the check says %q, %v", after.Damage, err)
	}
	return lost
}

func overwriteStore(t *testing.T, dir string, data []byte) {
	t.Helper()
	file, err := os.OpenFile(storeFile(dir), os.O_WRONLY, 0)
	must(t, err)
	_, err = file.Write(data)
	must(t, errors.Join(err, file.Close()))
}

func (f *specimenFile) saveAndRead(t *testing.T, store *history.Store, path string) (lost int) {
	previous := f.content[f.versions[0].Number]
	next := []history.Entry{entry(append(bytes.Clone(previous), "<p>Next</p>"...))}
	next[0].Hidden = true // So that it pushes no old version out.
	_, err := store.Note(path)
	must(t, err)
	must(t, store.Commit(path, previous, nil, next...))
	must(t, store.Commit(path, nil, new([]byte("next"))))
	if got, err := store.Read(path, next[0].Number); err != nil || !bytes.Equal(got, next[0].Content) {
		t.Fatalf("the new version of %s reads wrong: %v", path, err)
	}
	listed := map[int]bool{}
	for _, v := range versions(t, store, path) {
		listed[v.Number] = true
	}
	for _, v := range f.versions {
		got, err := store.Read(path, v.Number)
		switch {
		case v.Number == next[0].Number, errors.Is(err, history.ErrDamaged), errors.Is(err, history.ErrNoVersion):
			lost++
		case err != nil || !bytes.Equal(got, f.content[v.Number]) || !listed[v.Number]:
			t.Fatalf("version %d of %s reads wrong or is not listed: %v", v.Number, path, err)
		}
	}
	return lost
}

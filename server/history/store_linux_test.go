package history_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"htmlclay/server/history"
)

func TestStoreIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	open(t, dir)
	for _, path := range []string{dir, storeFile(dir)} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

func TestStoreCutOffWhileOpen(t *testing.T) {
	for _, size := range []int64{0, 2 * pageSize} {
		dir := folderWith(t, sample(t))
		store := open(t, dir)
		must(t, os.Truncate(storeFile(dir), size))
		must(t, store.Commit(page, nil, nil, aged(1, 0, false)...))
		wantIntact(t, store, page, 1)
		if store.Damage() == "" {
			t.Error("the damage went unreported")
		}
	}
}

func smallDisk(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if unix.Mount("tmpfs", dir, "tmpfs", 0, "size=4m") != nil {
		t.Skip("mounting a small disk needs root")
	}
	t.Cleanup(func() { must(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	return dir
}

func TestFullDiskLosesNothing(t *testing.T) {
	dir, noise := smallDisk(t), randomBytes(6<<20)
	store := open(t, dir)
	must(t, store.Commit(page, nil, nil, aged(3, 0, false)...))

	err := store.Commit(page, nil, nil, entry([]byte("small")), entry(noise))
	if err == nil || !strings.Contains(err.Error(), "no space left on device") || store.Damage() != "" {
		t.Fatalf("got %v", err)
	}
	wantIntact(t, store, page, 3)

	// This fits only in the room that the failed write took.
	must(t, store.Commit(page, nil, nil, entry(noise[:1<<20])))
	must(t, store.Commit(page, nil, nil, entry(noise[1<<20:5<<19])))
	wantIntact(t, store, page, 5)
	wantSound(t, dir)
}

func TestSavingGoesOnWithNoRoomForARebuild(t *testing.T) {
	dir := smallDisk(t)
	store := open(t, dir)
	must(t, store.Commit(page, nil, nil, entry(randomBytes(5<<19))))
	must(t, store.Close())
	if _, err := history.Repair(dir); err == nil {
		t.Fatal("a repair that has no room must leave a usable store alone")
	}
	store = open(t, dir)
	wantIntact(t, store, page, 1)

	overwriteStore(t, dir, make([]byte, pageSize))
	damaged := readStore(t, dir)
	must(t, store.Commit(page, nil, nil, aged(2, 0, false)...))
	wantIntact(t, store, page, 2)
	wantSetAside(t, store, dir, damaged)
	if !strings.Contains(store.Damage(), "no space left on device") {
		t.Error(store.Damage())
	}
}

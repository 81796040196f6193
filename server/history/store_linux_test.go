package history_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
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
	for _, size := range []int64{0, 2 * pageSize} { // The first faults with bbolt's locks held.
		dir := folderWith(t, sample(t))
		store := open(t, dir)
		must(t, os.Truncate(storeFile(dir), size))
		must(t, store.Append(page, nil, aged(1, 0, false)...))
		wantIntact(t, store, page, 1)
		if store.SetAside() == "" {
			t.Error("the damage went unreported")
		}
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	dir, noise := t.TempDir(), make([]byte, 6<<20)
	if unix.Mount("tmpfs", dir, "tmpfs", 0, "size=4m") != nil {
		t.Skip("mounting a small disk needs root")
	}
	defer func() { must(t, unix.Unmount(dir, unix.MNT_DETACH)) }()
	store := open(t, dir)
	must(t, store.Append(page, nil, aged(3, 0, false)...))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)

	err := store.Append(page, nil, entry([]byte("small")), entry(noise))
	if err == nil || !strings.Contains(err.Error(), "no space left on device") || store.SetAside() != "" {
		t.Fatalf("got %v", err)
	}
	wantIntact(t, store, page, 3)

	// This fits only in the room that the failed write took.
	must(t, store.Append(page, nil, entry(noise[:1<<20])))
	must(t, store.Append(page, nil, entry(noise[1<<20:5<<19])))
	wantIntact(t, store, page, 5)
}

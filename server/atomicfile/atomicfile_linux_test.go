package atomicfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMetadataAndSymlinksSurvive(t *testing.T) {
	path, link := newFile(t, "old"), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	if os.Geteuid() == 0 {
		must(t, os.Chown(path, 1234, 5678))
	}
	must(t, unix.Chmod(path, 0o2750))
	hasAttributes := unix.Setxattr(path, "user.tag", []byte("red"), 0) == nil
	var before, after unix.Stat_t
	must(t, unix.Stat(path, &before))

	must(t, Replace(link, []byte("new"), []byte("old")))

	wantContent(t, path, "new")
	must(t, unix.Stat(path, &after))
	if after.Mode != before.Mode || after.Uid != before.Uid || after.Gid != before.Gid || after.Ino == before.Ino {
		t.Errorf("was %+v, is %+v", before, after)
	}
	value := make([]byte, 3)
	if _, err := unix.Getxattr(path, "user.tag", value); hasAttributes && string(value) != "red" {
		t.Errorf("the attribute is %q: %v", value, err)
	}
}

func TestWriteSetsTheModeAndFollowsASymlink(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "state"), filepath.Join(t.TempDir(), "link")
	must(t, Write(path, []byte("one"), 0o644))
	must(t, os.Symlink(path, link))
	must(t, Write(link, []byte("two"), 0o600))
	wantContent(t, path, "two")
	if info, _ := os.Stat(path); info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAWriterThatHasTheFileOpenLosesNothing(t *testing.T) {
	path := newFile(t, "old")
	writer, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	must(t, Replace(path, []byte("new"), []byte("old")))
	_, err = writer.WriteString(" and theirs")
	must(t, errors.Join(err, writer.Close()))
	wantContent(t, path, "new and theirs")
}

func TestOthersWaitForAWriteInPlace(t *testing.T) {
	path := newFile(t, "old")
	openAtOnce := func() error {
		fd, err := unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		return unix.Close(fd)
	}
	ours, err := openToOverwrite(path)
	must(t, err)
	if err := openAtOnce(); !errors.Is(err, unix.EWOULDBLOCK) {
		t.Errorf("another program's open got %v", err)
	}
	must(t, finishOverwrite(ours))
	must(t, openAtOnce())
}

func TestAWriteAfterTheLastLookIsPutBack(t *testing.T) {
	path := newFile(t, "theirs")
	temp := filepath.Join(filepath.Dir(path), "temp")
	must(t, os.WriteFile(temp, []byte("new"), 0o600))
	if err := exchangeChecked(temp, path, []byte("new"), []byte("old")); !errors.Is(err, ErrChanged) {
		t.Fatalf("got %v", err)
	}
	wantContent(t, path, "theirs")
}

func TestFullDisk(t *testing.T) {
	dir := t.TempDir()
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=256k"); err != nil {
		t.Skip("can't mount a small disk:", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	path := filepath.Join(dir, "page.html")
	must(t, os.WriteFile(path, []byte("old"), 0o644))
	check := func(err error) {
		t.Helper()
		if !errors.Is(err, unix.ENOSPC) || err.Error() != "write "+path+": no space left on device" {
			t.Errorf("got %v", err)
		}
		wantContent(t, path, "old")
	}
	check(Replace(path, make([]byte, 300<<10), []byte("old")))
	check(Write(path, make([]byte, 300<<10), 0o600))
	must(t, os.Link(path, path+".link"))
	check(Replace(path, make([]byte, 200<<10), []byte("old"))) // The journal fits, and then the write does not.
}

func generation(n int) []byte {
	return bytes.Repeat(fmt.Appendf(nil, "%08d", n), 20_000+n%3*10_000)
}

func generationOf(t *testing.T, path string) (n int) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	_, err = fmt.Sscanf(string(content), "%8d", &n)
	must(t, err)
	return n
}

func TestKilledWhileSaving(t *testing.T) {
	if path := os.Getenv("SAVE_FOREVER"); path != "" {
		for n := generationOf(t, path); ; n++ {
			must(t, Replace(path, generation(n+1), generation(n)))
			fmt.Println(n + 1)
		}
	}
	path := newFile(t, string(generation(0)))
	for round := range 20 {
		if round == 10 {
			must(t, os.Link(path, filepath.Join(t.TempDir(), "link")))
		}
		saver := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledWhileSaving$")
		saver.Env = append(os.Environ(), "SAVE_FOREVER="+path)
		output, err := saver.StdoutPipe()
		must(t, errors.Join(err, saver.Start()))
		var acknowledged int
		_, err = fmt.Fscanln(bufio.NewReader(output), &acknowledged)
		must(t, err)
		for range round * 20 { // Work that moves the kill to another point of the save.
			_, _ = fs.Glob(os.DirFS(filepath.Dir(path)), "*")
		}
		must(t, saver.Process.Kill())
		if err := saver.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
			t.Fatalf("the saver ended with %v", err)
		}
		must(t, Recover(path))
		wantContent(t, path, string(generation(max(generationOf(t, path), acknowledged))))
	}
}

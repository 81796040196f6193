package server_test

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/wire/peer"
)

func TestAnotherUserIsRefused(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can run a program as another user")
	}
	p := start(t).open("notes/a.html", page("private"))
	address := must(url.Parse(p.url))
	get := func(uid uint32, target string) string {
		script := `exec 3<>/dev/tcp/127.0.0.1/$0; printf 'GET %s HTTP/1.0\r\nHost: %s\r\n\r\n' "$1" "$2" >&3; head -1 <&3`
		client := exec.Command("bash", "-c", script, address.Port(), target, address.Host)
		client.Dir, client.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		return string(must(client.Output()))
	}
	for _, target := range []string{address.Path, "/_/wire/subscribe?role=handler&file=" + url.QueryEscape(p.path(p.name))} {
		contains(t, get(65534, target), " 403 ")
		contains(t, get(0, target), " 200 ")
	}
	entrance := must(url.Parse(site.Entrance(p.url, peer.ReadSecret(p.dirs.Config).Key))).RequestURI()
	contains(t, get(65534, entrance), " 403 ")
	contains(t, get(0, entrance), " 302 ")
}

// smallDisk mounts a disk at folder, and returns a function that fills it or frees it again.
func smallDisk(t *testing.T, folder string) (setFull func(bool)) {
	t.Helper()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=2m"); err != nil {
		t.Skip("a small disk can't be mounted:", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
	return func(full bool) {
		if os.Remove(folder + "/filler"); full {
			_ = os.WriteFile(folder+"/filler", make([]byte, 4<<20), 0o600)
		}
	}
}

func TestAFullDocumentDiskLosesNothing(t *testing.T) {
	a := start(t)
	setFull := smallDisk(t, a.path("notes"))
	if err := os.WriteFile(a.path("notes/a.html"), []byte(page("one")), 0o600); err != nil {
		t.Fatal(err)
	}
	p := a.visit("notes/a.html", a.do(control.Open, "notes/a.html").URL)
	setFull(true)
	contains(t, p.save(page("two")).json()["msg"], "no space left")
	equal(t, a.read(p.name), page("one"))
	equal(t, len(must(os.ReadDir(a.path("notes")))), 2)
	setFull(false)
	equal(t, p.save(page("two")).StatusCode, 200)
}

func TestAFullHistoryDiskKeepsUnversionedBytes(t *testing.T) {
	a := start(t)
	a.stop()
	setFull := smallDisk(t, a.dirs.Data)
	a.boot()
	p := a.open("notes/a.html", page("<p>one</p><p>two</p>"))
	p.versions()
	setFull(true)
	var noise strings.Builder
	for i := range 20_000 {
		noise.WriteString(etagOf(fmt.Sprint(i)))
	}
	outside := page("<p>one</p><p>" + noise.String() + "</p>")
	a.write(p.name, outside)
	contains(t, p.save(page("<p>one!</p><p>two</p>")).json()["msg"], "no space left")
	equal(t, a.read(p.name), outside)

	setFull(false)
	equal(t, p.save(page("<p>one!</p><p>two</p>")).StatusCode, 200)
	equal(t, p.versions()[1].Who, "outside")
}

func TestUseLeavesNoDescriptorsOpen(t *testing.T) {
	a := start(t)
	use := func(name string) {
		p := a.open(name, page("one"))
		p.save(page("two"))
		_, hangUp := p.sync("")
		hangUp()
		_, hangUp = p.events("/_/wire/subscribe?role=handler&file=" + url.QueryEscape(a.path(name)))
		hangUp()
		a.do(control.Close, name)
	}
	descriptors := func() int { return len(must(os.ReadDir("/proc/self/fd"))) }
	use("first/a.html")
	before := descriptors()
	for i := range 20 {
		use(fmt.Sprintf("folder%d/a.html", i))
	}
	eventually(t, "every descriptor is closed again", func() bool { return descriptors() <= before })
}

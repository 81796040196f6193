package tray_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "htmlclay/app/cli" // so that a change to the program reruns these tests
)

var programFolder string

func TestMain(m *testing.M) {
	var err error
	if programFolder, err = os.MkdirTemp("", "htmlclay"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programFolder)
	m.Run()
}

// buildProgram builds the real binary, with the race detector if the tests have it.
var buildProgram = sync.OnceValues(func() ([]byte, error) {
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	// systray 1.12.2 races with itself on the menu's revision number, in GetLayout.
	const exceptSystray = "-gcflags=fyne.io/systray=-race=false"
	return exec.Command("go", "build", fmt.Sprint("-race=", race), exceptSystray, "-o", programFolder, "htmlclay/app/htmlclay").CombinedOutput()
})

// session is a user with a home of their own, a browser that writes down its URLs, and no bus yet.
type session struct {
	*testing.T
	home, program, busAddress string
	env                       []string
}

func newSession(t *testing.T) *session {
	t.Parallel()
	if output, err := buildProgram(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	home, err := os.MkdirTemp("", "home") //nolint:usetesting // t.TempDir is too long for a socket's path
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	s := &session{T: t, home: home, program: filepath.Join(programFolder, "htmlclay"), busAddress: "unix:path=" + home + "/.bus"}
	s.env = []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "XDG_RUNTIME_DIR=" + home, "XDG_DATA_DIRS=" + home + "/.system",
		"DBUS_SESSION_BUS_ADDRESS=" + s.busAddress, "GORACE=atexit_sleep_ms=0",
		"BROWSER=" + s.write(".browser", "#!/bin/sh\necho \"$1\" >>\"$HOME/.visited\"\n"),
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.must(free.Close())
	s.write(".config/htmlclay/config.json", fmt.Sprintf(`{"port":%d}`, free.Addr().(*net.TCPAddr).Port))
	return s
}

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *session) needs(programs ...string) {
	s.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			s.Fatal(err)
		} else if err != nil {
			s.Skipf("%s is missing; build/test.sh installs it", program)
		}
	}
}

func (s *session) write(name, text string) (path string) {
	s.Helper()
	path = filepath.Join(s.home, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	// A child forked while a script is open for writing would keep it from running ("text file busy").
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	s.must(os.WriteFile(path, []byte(text), 0o700))
	return path
}

func (s *session) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.home, name))
	return string(text)
}

const pageText = "<!DOCTYPE html>\n<html><head></head><body><p>first</p></body></html>\n"

func (s *session) page(name string) (path string) {
	return s.write(name, pageText)
}

func (s *session) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = s.env, s.home
	return cmd
}

// run waits for a program, which must succeed, and returns what it printed.
func (s *session) run(program string, args ...string) string {
	s.Helper()
	cmd := s.command(program, args...)
	cmd.Stdin = strings.NewReader("{}")
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// process is a program that runs until it ends or the test does.
type process struct {
	*exec.Cmd
	ended  context.Context
	stderr func() string
}

func (s *session) start(program string, args ...string) *process {
	s.Helper()
	log, err := os.CreateTemp(s.home, ".stderr")
	s.must(err)
	defer log.Close()
	ended, end := context.WithCancel(context.Background())
	p := &process{Cmd: s.command(program, args...), ended: ended, stderr: func() string { return s.read(filepath.Base(log.Name())) }}
	p.Stderr = log
	s.must(p.Start())
	go func() {
		_ = p.Wait()
		end()
	}()
	s.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGTERM)
		<-ended.Done()
		if s.Failed() || strings.Contains(p.stderr(), "DATA RACE") {
			s.Errorf("stderr of %q:\n%s", p.Args, p.stderr())
		}
	})
	return p
}

func (s *session) exitsCleanly(p *process) {
	s.Helper()
	s.await(fmt.Sprintf("%q to exit", p.Args), func() bool { return p.ended.Err() != nil })
	if !p.ProcessState.Success() {
		s.Fatalf("%q: %v", p.Args, p.ProcessState)
	}
}

func (s *session) await(what string, happened func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitVisit waits until the browser's latest URL holds part, and forgets the URLs so far.
func (s *session) awaitVisit(part string) (url string) {
	s.Helper()
	s.await("the browser to open "+part, func() bool {
		visited := strings.Fields(s.read(".visited"))
		if len(visited) > 0 {
			url = visited[len(visited)-1]
		}
		return url != "" && strings.Contains(url, part)
	})
	s.write(".visited", "")
	return url
}

//go:build unix

package wirecli_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"htmlclay/app/cli"
)

const (
	patience = time.Minute
	page     = "<!DOCTYPE html>\n<html><body>\n<h1>Monday</h1>\n<h2>Monday's list</h2>\n<ul></ul>\n</body></html>\n"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"htmlclay": func() { os.Exit(cli.Main()) }})
}

// Each script has a home of its own that holds notes/page.htmlclay ($PAGE), and a port of its own ($PORT).
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", Setup: setup, RequireExplicitExec: true,
		Condition: func(name string) (bool, error) {
			if name != "sandbox" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return exec.Command("unshare", "--net", "--map-current-user", "true").Run() == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "start": start, "signal": signal, "ends": ends, "await": await, "gone": gone, "hyperclay": hyperclay,
		},
	})
}

func setup(env *testscript.Env) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	home, config := env.WorkDir, filepath.Join(env.WorkDir, ".config")
	if runtime.GOOS == "darwin" {
		config = filepath.Join(home, "Library", "Application Support")
	}
	examples, err := filepath.Abs("../../assets/examples/handlers")
	env.Vars = append(env.Vars, "HOME="+home, "CONFIG="+config, "PAGE="+filepath.Join(home, "notes", "page.htmlclay"),
		fmt.Sprint("PORT=", port), "EXAMPLES="+examples, "BROWSER=true", "GORACE=atexit_sleep_ms=0",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=/nonexistent")
	env.Values[jobsKey{}] = map[string]*job{}
	return errors.Join(err, listener.Close(), write(env.Getenv("PAGE"), page),
		write(filepath.Join(config, "htmlclay", "config.json"), fmt.Sprintf(`{"port":%d}`, port)))
}

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// exits CODE ARG... runs htmlclay.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	checkExit(ts, ts.Exec("htmlclay", args[1:]...), args[0])
}

func checkExit(ts *testscript.TestScript, err error, want string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != want {
		ts.Fatalf("exit code %d, want %s", code, want)
	}
}

type jobsKey struct{}

type job struct {
	*exec.Cmd
	ended chan struct{}
	err   error
}

func jobs(ts *testscript.TestScript) map[string]*job { return ts.Value(jobsKey{}).(map[string]*job) }

// start NAME ARG... runs htmlclay in the background, with its output in NAME.out and NAME.err.
func start(ts *testscript.TestScript, _ bool, args []string) {
	j := &job{Cmd: exec.Command("htmlclay", args[1:]...), ended: make(chan struct{})}
	for _, name := range []string{"PATH", "HOME", "BROWSER", "DBUS_SESSION_BUS_ADDRESS", "GOCOVERDIR", "GORACE"} {
		j.Env = append(j.Env, name+"="+ts.Getenv(name))
	}
	stdout, outErr := os.Create(ts.MkAbs(args[0] + ".out"))
	stderr, errErr := os.Create(ts.MkAbs(args[0] + ".err"))
	j.Dir, j.Stdout, j.Stderr = ts.MkAbs("."), stdout, stderr
	ts.Check(errors.Join(outErr, errErr, j.Start(), stdout.Close(), stderr.Close()))
	go func() {
		defer close(j.ended)
		j.err = j.Wait()
	}()
	jobs(ts)[args[0]] = j
	ts.Defer(func() {
		_ = j.Process.Signal(syscall.SIGTERM)
		<-j.ended
	})
}

// signal NAME INT|TERM|KILL signals a job.
func signal(ts *testscript.TestScript, _ bool, args []string) {
	signals := map[string]os.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL}
	ts.Check(jobs(ts)[args[0]].Process.Signal(signals[args[1]]))
}

// ends NAME CODE waits for a job.
func ends(ts *testscript.TestScript, _ bool, args []string) {
	select {
	case <-jobs(ts)[args[0]].ended:
		ts.Logf("%s", ts.ReadFile(args[0]+".err"))
		checkExit(ts, jobs(ts)[args[0]].err, args[1])
	case <-time.After(patience):
		ts.Fatalf("it still runs:\n%s", ts.ReadFile(args[0]+".err"))
	}
}

// await FILE PATTERN waits until the file matches.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[1])
	until(ts, func() ([]byte, bool) {
		text, _ := os.ReadFile(ts.MkAbs(args[0]))
		return text, pattern.Match(text)
	})
}

// gone FILE waits until the process whose id is in the file has ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	until(ts, func() ([]byte, bool) {
		state, err := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(ts.ReadFile(args[0]))).Output()
		_, unknown := errors.AsType[*exec.ExitError](err)
		return state, unknown || bytes.HasPrefix(state, []byte("Z"))
	})
}

func until(ts *testscript.TestScript, holds func() (evidence []byte, ok bool)) {
	deadline := time.Now().Add(patience)
	for range time.Tick(20 * time.Millisecond) {
		evidence, ok := holds()
		if ok {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("gave up at:\n%s", evidence)
		}
	}
}

// hyperclay STATUS publishes a stand-in for Hyperclay Local at $HYPERCLAY that serves the home folder.
func hyperclay(ts *testscript.TestScript, _ bool, args []string) {
	status, _ := strconv.Atoi(args[0])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.WriteHeader(status)
	}))
	ts.Defer(server.Close)
	port := server.Listener.Addr().(*net.TCPAddr).Port
	ts.Setenv("HYPERCLAY", strconv.Itoa(port))
	ts.Check(write(filepath.Join(ts.Getenv("CONFIG"), "Hyperclay Local", "served-roots.json"),
		fmt.Sprintf(`{"v":1,"pid":%d,"roots":[{"path":%q,"port":%d}]}`, os.Getpid(), ts.Getenv("HOME"), port)))
}

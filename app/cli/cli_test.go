package cli_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"htmlclay/app/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"htmlclay": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the scripts use Linux's folders and tools")
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               setUpHome,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"await": await},
	})
}

// setUpHome makes $WORK/home the home folder, with a port of its own and a browser that only notes addresses.
func setUpHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	browser := filepath.Join(env.WorkDir, "browser")
	env.Cd = home
	env.Vars = append(env.Vars, "HOME="+home, "BROWSER="+browser, "DBUS_SESSION_BUS_ADDRESS=unix:path=/nonexistent", "GORACE=atexit_sleep_ms=0")
	env.Defer(func() {
		quit := exec.Command("htmlclay", "quit")
		quit.Env = env.Vars
		_ = quit.Run()
	})
	probe, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer probe.Close()
	port := probe.Addr().(*net.TCPAddr).Port
	env.Setenv("PORT", fmt.Sprint(port))
	if err := os.MkdirAll(filepath.Join(home, ".config/htmlclay"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(browser, []byte("#!/bin/sh\necho \"$1\" >> \"$HOME/../visited\"\n"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".config/htmlclay/config.json"), fmt.Appendf(nil, `{"port":%d}`, port), 0o600)
}

// await TEXT COMMAND... runs the command until its output has the text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(30 * time.Second); ts.Exec(args[1], args[2:]...) != nil || !strings.Contains(ts.ReadFile("stdout"), args[0]); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%v never printed %q", args[1:], args[0])
		}
	}
}

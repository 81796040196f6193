package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/spf13/cobra"

	"htmlclay/app/desktop"
	"htmlclay/app/instance"
	"htmlclay/server"
	"htmlclay/server/control"
	"htmlclay/server/history"
	"htmlclay/server/site"
	"htmlclay/wire/peer"
)

// A finding is "ok", a "note" about something that htmlclay works without, or a "FAIL".
type finding struct{ level, text string }

const failed = "FAIL"

func fine(format string, args ...any) finding { return finding{"ok", fmt.Sprintf(format, args...)} }
func note(format string, args ...any) finding { return finding{"note", fmt.Sprintf(format, args...)} }

func fail(format string, args ...any) finding { return finding{failed, fmt.Sprintf(format, args...)} }

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check this machine, and say how to fix what is wrong",
		Args:  operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			dirs, err := site.UserDirs()
			if err != nil {
				return err
			}
			var status *control.Status
			if client, err := instance.Connect(ctx, dirs); err == nil {
				if running, err := client.Status(ctx); err == nil {
					status = &running
				}
			}
			report := func(topic string, found finding) {
				say(cmd.OutOrStdout(), "%-4s  %-15s  %s", found.level, topic, found.text)
				if found.level == failed {
					err = errors.New("a check failed; its line says what to do")
				}
			}
			report("port", checkPort(dirs, status))
			report("owner check", checkOwner(dirs, status != nil))
			report("name resolution", checkNames(ctx))
			report("tray", checkTray())
			report("file type", checkFileType())
			report("watch limits", checkWatching())
			report("history folder", checkWriting(dirs))
			report("history store", checkHistory(dirs, status != nil))
			if status != nil {
				for _, problem := range status.Problems {
					report("app", fail("%s", problem))
				}
			}
			report("log", fine("%s", logPath(dirs)))
			return err
		},
	}
}

func checkPort(dirs site.Dirs, status *control.Status) finding {
	if status != nil {
		home, _ := url.Parse(status.HomeURL)
		return fine("the app is running on port %s", home.Port())
	}
	sites, err := site.Load(dirs)
	if err != nil {
		return fail("%v", err)
	}
	if len(sites.Problems) > 0 {
		return fail("%s", sites.Problems[0])
	}
	port := sites.Port()
	if port == 0 {
		return fine("the first run will take %d, or the next free port", server.FirstPort)
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fail("port %d is taken, so bookmarks won't reach the app. Quit what holds it (HTML Clay?), or change \"port\" in config.json in %s", port, dirs.Config)
	}
	_ = listener.Close()
	return fine("the app is not running, and its port %d is free", port)
}

func checkOwner(dirs site.Dirs, running bool) finding {
	var reason string
	if running {
		reason = peer.ReadSecret(dirs.Config).Reason
	} else if err := peer.Works(); err != nil {
		reason = err.Error()
	}
	if reason != "" {
		return note("this system can't say who is calling (%s). So the app admits only your commands and the browser that it opens, by a secret. After each start, run `htmlclay` once to let the browser in", reason)
	}
	return fine("the system says which user is calling")
}

func checkNames(ctx context.Context) finding {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", "htmlclay.localhost")
	if err != nil {
		return note("the system doesn't resolve *.localhost. Chrome, Firefox, curl and htmlclay don't need it to; for older Safari, add `127.0.0.1 htmlclay.localhost` and the numbered names to the hosts file")
	}
	for _, address := range addresses {
		if !address.IsLoopback() {
			return fail("htmlclay.localhost resolves to %s, which is not this machine. Add `127.0.0.1 htmlclay.localhost` to the hosts file", address)
		}
	}
	return fine("*.localhost resolves to this machine")
}

func checkTray() finding {
	if err := desktop.TrayProblem(); err != nil {
		return note("%v. `htmlclay status` and the home page offer the same", err)
	}
	return fine("an icon can be shown")
}

func checkFileType() finding {
	if !desktop.Installed() {
		return note("a double click doesn't open .htmlclay files. Run `htmlclay install`")
	}
	return fine(".htmlclay files open in htmlclay")
}

// checkWatching tries an empty folder, since macOS opens all that a watched one holds, and asks the person about some.
func checkWatching() finding {
	folder, err := os.MkdirTemp("", "htmlclay")
	if err != nil {
		return note("not checked: %v", err)
	}
	defer os.Remove(folder)
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		err = errors.Join(watcher.Add(folder), watcher.Close())
	}
	if err != nil {
		return fail("folders can't be watched (%v), so outside edits show late. On Linux, raise fs.inotify.max_user_watches and max_user_instances with sysctl; elsewhere, the limit on open files", err)
	}
	return fine("folders can be watched")
}

func checkWriting(dirs site.Dirs) finding {
	var probe *os.File
	err := os.MkdirAll(dirs.Data, 0o700)
	if err == nil {
		probe, err = os.CreateTemp(dirs.Data, "doctor")
	}
	if err == nil {
		_, err = probe.Write(make([]byte, 1<<20))
		err = errors.Join(err, probe.Sync(), probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return fail("%s can't be written (%v). Nothing is overwritten until that is mended: free some space, or fix the folder's permissions", dirs.Data, err)
	}
	return fine("%s can be written", dirs.Data)
}

// checkHistory reads the whole store. It rebuilds a damaged one, unless the app has it open.
func checkHistory(dirs site.Dirs, running bool) finding {
	report, err := history.Check(dirs.Data)
	switch {
	case errors.Is(err, history.ErrBusy):
		return note("not checked: %v. Try again when nobody is typing", err)
	case err != nil:
		return fail("%v", err)
	case report.Damage != "" && running:
		return fail("%s. Saving goes on. To rebuild it from the rest, run `htmlclay quit` and then this command again", report.Damage)
	case report.Damage != "":
		outcome, err := history.Repair(dirs.Data)
		if err != nil {
			return fail("%s, and %v", report.Damage, err)
		}
		return fail("%s Nothing more needs doing.", outcome)
	case !running:
		if err := canOpenHistory(dirs); err != nil {
			return fail("%v. Nothing is overwritten until that is mended", err)
		}
	}
	if report.Mended {
		return note("every version can be read (%d), but only by correcting flipped bits. Have this disk checked", report.Versions)
	}
	return fine("every version can be read (%d)", report.Versions)
}

func canOpenHistory(dirs site.Dirs) error {
	store, err := history.Open(dirs.Data)
	if err != nil {
		return err
	}
	return store.Close()
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"gopkg.in/natefinch/lumberjack.v2"

	"htmlclay/app/desktop"
	"htmlclay/app/instance"
	"htmlclay/app/tray"
	"htmlclay/assets/templates"
	"htmlclay/server"
	"htmlclay/server/control"
	"htmlclay/server/site"
)

// An app that is starting or quitting holds the lock without answering, for about this long at most.
const handoverPatience = 15 * time.Second

type appOptions struct{ noTray, noBrowser bool }

// app is the running app or a client of it.
type app interface {
	Do(context.Context, control.Action) (control.Result, error)
}

func runApp(cmd *cobra.Command, files []string, options appOptions) error {
	err := becomeOrHandOver(cmd, files, options)
	// After a double click there is no terminal to read the error in.
	if err != nil && !term.IsTerminal(int(os.Stderr.Fd())) {
		desktop.Notify("htmlclay", err.Error())
	}
	return err
}

func becomeOrHandOver(cmd *cobra.Command, files []string, options appOptions) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	dirs, err := site.UserDirs()
	if err != nil {
		return err
	}
	paths, err := documents(dirs, files)
	if err != nil {
		return orUnknownCommand(cmd, files[0], err)
	}
	for deadline := time.Now().Add(handoverPatience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		listener, release, err := instance.Claim(dirs)
		if err == nil {
			defer release()
			return serve(ctx, out, dirs, listener, paths, options)
		}
		if !errors.Is(err, instance.ErrRunning) {
			return err
		}
		if desktop.StartedByFinder() {
			return handOverFromFinder(ctx, out, dirs)
		}
		if err := handOver(ctx, out, dirs, paths, options); !errors.Is(err, instance.ErrNotRunning) {
			return err
		}
	}
	return errors.New("another htmlclay is running but doesn't answer; end that process and try again")
}

// orUnknownCommand adds to the failure to open a word that is no file, and was perhaps meant as a command.
func orUnknownCommand(root *cobra.Command, word string, err error) error {
	if _, missing := os.Lstat(word); missing == nil || strings.ContainsAny(word, `./\`) {
		return err
	}
	if similar := root.SuggestionsFor(word); len(similar) > 0 {
		return fmt.Errorf("%w. Did you mean `htmlclay %s`?", err, similar[0])
	}
	return fmt.Errorf("%w. Nor is it a command; `htmlclay --help` lists those", err)
}

func handOver(ctx context.Context, out io.Writer, dirs site.Dirs, paths []string, options appOptions) error {
	client, err := instance.Connect(ctx, dirs)
	if err != nil {
		return err
	}
	if len(paths) > 0 {
		return show(ctx, out, client, paths, !options.noBrowser)
	}
	status, err := client.Status(ctx)
	if err == nil {
		showURL(out, status.HomeURL, !options.noBrowser)
	}
	return err
}

// handOverFromFinder is for a running copy that the Finder doesn't know, such as one outside the bundle.
func handOverFromFinder(ctx context.Context, out io.Writer, dirs site.Dirs) error {
	paths, err := documents(dirs, tray.AwaitFiles())
	if err == nil {
		_, err = instance.ConnectOrStart(ctx, dirs)
	}
	if err != nil {
		return err
	}
	return handOver(ctx, out, dirs, paths, appOptions{})
}

// serve is the app's life. Quit, Ctrl+C and logout all end it the same way.
func serve(ctx context.Context, out io.Writer, dirs site.Dirs, commands net.Listener, paths []string, options appOptions) error {
	log := &lumberjack.Logger{Filename: logPath(dirs), MaxSize: 2, MaxBackups: 1}
	defer log.Close()
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))

	ctx, quit := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer quit()
	running, err := server.Start(dirs, program{quit})
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	running.FindAgents(ctx)
	running.ServeControl(commands)
	// Not after the tray returns: at a logout on macOS and Windows it never does.
	stopped := make(chan error, 1)
	context.AfterFunc(ctx, func() {
		quit() // so that a second Ctrl+C ends the process
		stopped <- running.Shutdown()
	})

	noFiles := func() {}
	if desktop.StartedByFinder() {
		noFiles = func() {
			if err := greet(ctx, out, dirs, running, nil, true); err != nil {
				desktop.Notify("htmlclay", err.Error())
			}
		}
	} else if err := greet(ctx, out, dirs, running, paths, !options.noBrowser); err != nil {
		quit()
		return errors.Join(err, <-stopped)
	}
	if !options.noTray {
		tray.Run(ctx, running, noFiles)
	}
	return <-stopped
}

func logPath(dirs site.Dirs) string { return filepath.Join(dirs.State, "htmlclay.log") }

// greet shows the files, or else the welcome page on a first run and the home page on later ones.
func greet(ctx context.Context, out io.Writer, dirs site.Dirs, running *server.Server, paths []string, browse bool) error {
	status := running.Status()
	for _, problem := range status.Problems {
		slog.Warn(problem)
		say(os.Stderr, "htmlclay: %s", problem)
	}
	if len(paths) == 0 && browse && len(status.Files)+len(status.Recent) == 0 {
		welcome := filepath.Join(dirs.Pages(), "welcome.htmlclay")
		if err := templates.Write(welcome, "welcome", "Welcome to htmlclay"); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		paths = []string{welcome}
	}
	if len(paths) == 0 {
		showURL(out, status.HomeURL, browse)
	}
	return show(ctx, out, running, paths, browse)
}

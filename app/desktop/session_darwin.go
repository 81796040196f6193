package desktop

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"strings"
)

// TrayProblem says why no tray icon can show now, and what to do about it.
func TrayProblem() error {
	if !hasCgo {
		return errors.New("this copy was built without cgo; build it with Xcode's command line tools installed")
	}
	if session, err := answer(exec.Command("launchctl", "managername")); err == nil && session != "Aqua" {
		return errors.New("this session has no menu bar; start htmlclay from the desktop")
	}
	return nil
}

// Notify shows a desktop notification, where there is a desktop. Both texts stay plain.
func Notify(title, text string) {
	script := "display notification (item 2 of argv) with title (item 1 of argv)"
	if err := launch(appleScript(context.Background(), script, OneLine(title, noticeLength), OneLine(text, noticeLength))); err != nil {
		slog.Debug("notification not shown", "error", err)
	}
}

// ShowInFolder shows a file in the Finder.
func ShowInFolder(path string) error {
	return launch(exec.Command("open", "-R", path))
}

func openWithSystem(url string) error {
	return launch(exec.Command("open", url))
}

// openUnseen opens an address without putting it in a program's arguments. It must have no quote or backslash.
func openUnseen(url string) error {
	script := exec.Command("osascript", "-")
	script.Stdin = strings.NewReader(`open location "` + url + `"`)
	return run(script)
}

// PickFile asks the user for a page. The path is empty if they cancel.
func PickFile(ctx context.Context) (path string, err error) {
	return pick(ctx, "choose file", pickFileTitle)
}

// PickFolder asks the user for a folder. The title says what for, and holds no quotation marks. The path is empty if they cancel.
func PickFolder(ctx context.Context, title string) (path string, err error) {
	return pick(ctx, "choose folder", title)
}

func pick(ctx context.Context, command, title string) (string, error) {
	const userCancelled = "(-128)"
	path, err := answer(appleScript(ctx, "activate\nPOSIX path of ("+command+" with prompt (item 1 of argv))", title))
	if err != nil && strings.Contains(err.Error(), userCancelled) {
		return "", nil
	}
	return strings.TrimSuffix(path, "/"), err
}

// appleScript passes texts as argv, so that they are never read as script.
func appleScript(ctx context.Context, script string, argv ...string) *exec.Cmd {
	args := append([]string{"-e", "on run argv\n" + script + "\nend run", "--"}, argv...)
	return exec.CommandContext(ctx, "osascript", args...)
}

package desktop

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached asks for a hidden console rather than none, so that a child's children don't each open a window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// TrayProblem says why no tray icon can show now. Windows always has a notification area.
func TrayProblem() error {
	return nil
}

// Notify shows a desktop notification. Both texts stay plain.
func Notify(title, text string) {
	const script = `$icon = New-Object Windows.Forms.NotifyIcon -Property @{Icon = [Drawing.SystemIcons]::Warning; Visible = $true}
$icon.ShowBalloonTip(8000, $env:CLAY_TITLE, $env:CLAY_TEXT, 'Warning'); Start-Sleep 8; $icon.Dispose()`
	cmd := powerShell(context.Background(), script,
		"CLAY_TITLE="+OneLine(title, noticeLength), "CLAY_TEXT="+OneLine(text, noticeLength))
	if err := launch(cmd); err != nil {
		slog.Debug("notification not shown", "error", err)
	}
}

// ShowInFolder shows a file in Explorer.
func ShowInFolder(path string) error {
	// Explorer wants the quotes around the path alone, which a path can't hold.
	return shellOpen("explorer.exe", `/select,"`+path+`"`)
}

func openWithSystem(url string) error {
	return shellOpen(url, "")
}

// openUnseen needs no care, since Windows shows a program's arguments only to its user.
func openUnseen(url string) error { return openWithSystem(url) }

func shellOpen(target, arguments string) error {
	return windows.ShellExecute(0, nil, windows.StringToUTF16Ptr(target), windows.StringToUTF16Ptr(arguments), nil, windows.SW_SHOWNORMAL)
}

// PickFile asks the user for a page. The path is empty if they cancel.
func PickFile(ctx context.Context) (path string, err error) {
	return pick(ctx, `OpenFileDialog -Property @{Title = '`+pickFileTitle+`'; Filter = 'Pages|*.htmlclay;*.html;*.htm'}`, "FileName")
}

// PickFolder asks the user for a folder. The title says what for, and holds no quotation marks. The path is empty if they cancel.
func PickFolder(ctx context.Context, title string) (path string, err error) {
	return pick(ctx, `FolderBrowserDialog -Property @{Description = '`+title+`'}`, "SelectedPath")
}

func pick(ctx context.Context, dialog, result string) (string, error) {
	return answer(powerShell(ctx, `$dialog = New-Object Windows.Forms.`+dialog+`
$owner = New-Object Windows.Forms.Form -Property @{TopMost = $true}
if ($dialog.ShowDialog($owner) -eq 'OK') { $dialog.`+result+` }`))
}

// powerShell passes texts in the environment, so that they are never read as script.
func powerShell(ctx context.Context, script string, env ...string) *exec.Cmd {
	const prelude = `$ErrorActionPreference = 'Stop'; [Console]::OutputEncoding = New-Object Text.UTF8Encoding
Add-Type -AssemblyName System.Windows.Forms, System.Drawing
`
	cmd := exec.CommandContext(ctx, "powershell.exe", "-NoProfile", "-STA", "-Command", prelude+script)
	cmd.Env = append(os.Environ(), env...)
	cmd.SysProcAttr = detached()
	return cmd
}

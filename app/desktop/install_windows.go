package desktop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// Keys below HKEY_CURRENT_USER.
const (
	programID    = "htmlclay.page"
	extensionKey = `Software\Classes\.htmlclay`
	programKey   = `Software\Classes\` + programID
	commandKey   = programKey + `\shell\open\command`
	runKey       = `Software\Microsoft\Windows\CurrentVersion\Run`
)

type keyValue struct{ key, value string }

// fileTypeKeys lists the file type's keys with their default values, parents first.
func fileTypeKeys(program string) []keyValue {
	return []keyValue{
		{programKey, "htmlclay page"},
		{programKey + `\DefaultIcon`, program + ",0"},
		{programKey + `\shell`, "open"},
		{programKey + `\shell\open`, "Open"},
		{commandKey, `"` + program + `" "%1"`},
		{extensionKey, programID},
	}
}

// Install registers the .htmlclay file type and a Start menu entry for this
// user. It returns a line for each thing that it did.
func Install() (done []string, err error) {
	program, err := windowlessProgram()
	if err != nil {
		return nil, err
	}
	for _, entry := range fileTypeKeys(program) {
		if err := setValue(entry.key, "", entry.value); err != nil {
			return nil, err
		}
	}
	announceFileTypes()
	done = append(done, ".htmlclay files now open with "+program)

	const script = `$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:CLAY_LINK)
$link.TargetPath = $env:CLAY_PROGRAM; $link.Save()`
	if err := run(powerShell(context.Background(), script, "CLAY_LINK="+shortcut(), "CLAY_PROGRAM="+program)); err != nil {
		return done, err
	}
	return append(done, "Wrote "+shortcut()), nil
}

// Uninstall takes back Install and start at login. Documents, settings and history stay.
func Uninstall() (done []string, err error) {
	if err := SetStartAtLogin(false); err != nil || !Installed() {
		return nil, err
	}
	for _, entry := range slices.Backward(fileTypeKeys("")) {
		if err := unlessMissing(registry.DeleteKey(registry.CURRENT_USER, entry.key)); err != nil {
			return nil, fmt.Errorf(`can't remove HKCU\%s: %w`, entry.key, err)
		}
	}
	announceFileTypes()
	return []string{"Removed the .htmlclay file type and the Start menu entry"}, unlessMissing(os.Remove(shortcut()))
}

// Installed reports whether the file type is registered for this user.
func Installed() bool {
	return hasValue(commandKey, "")
}

// StartsAtLogin reports whether the app starts when this user logs in.
func StartsAtLogin() bool {
	return hasValue(runKey, appName)
}

// SetStartAtLogin makes this copy of the program start when this user logs in, or stops that.
func SetStartAtLogin(on bool) error {
	if !on {
		key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
		if err != nil {
			return unlessMissing(err)
		}
		defer key.Close()
		return unlessMissing(key.DeleteValue(appName))
	}
	program, err := windowlessProgram()
	if err != nil {
		return err
	}
	return setValue(runKey, appName, `"`+program+`" `+LoginFlag)
}

// windowlessProgram is the zip's build that opens no console, or this program if it stands alone.
func windowlessProgram() (string, error) {
	self, err := LastingExecutable()
	if err != nil {
		return "", err
	}
	windowless := filepath.Join(filepath.Dir(self), "htmlclay-tray.exe")
	if _, err := os.Stat(windowless); err == nil {
		return windowless, nil
	}
	return self, nil
}

func shortcut() string {
	return filepath.Join(os.Getenv("APPDATA"), `Microsoft\Windows\Start Menu\Programs`, appName+".lnk")
}

func setValue(path, name, value string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return fmt.Errorf(`can't write HKCU\%s: %w`, path, err)
	}
	defer key.Close()
	return key.SetStringValue(name, value)
}

func hasValue(path, name string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	_, _, err = key.GetStringValue(name)
	return err == nil
}

// announceFileTypes has Explorer reread the file types, which it otherwise does at the next login.
func announceFileTypes() {
	const associationsChanged = 0x08000000 // SHCNE_ASSOCCHANGED
	_, _, _ = windows.NewLazySystemDLL("shell32.dll").NewProc("SHChangeNotify").Call(associationsChanged, 0, 0, 0)
}

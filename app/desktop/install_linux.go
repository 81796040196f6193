package desktop

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"htmlclay/assets/icons"
)

// The .deb installs the same two files for every user.
var (
	//go:embed linux/htmlclay.desktop
	launcherTemplate string
	//go:embed linux/htmlclay.xml
	mimePackage []byte
)

const (
	mimeType     = "application/x-htmlclay"
	launcherName = "htmlclay.desktop"

	// Paths below the XDG data folder.
	launcherPath = "applications/" + launcherName
	mimePath     = "mime/packages/htmlclay.xml"
	iconPath     = "icons/hicolor/scalable/apps/htmlclay.svg"
)

// Install registers the .htmlclay file type, the launcher and the icon for
// this user. It returns a line for each thing that it did.
func Install() (done []string, err error) {
	self, err := LastingExecutable()
	if err != nil {
		return nil, err
	}
	for _, tool := range []string{"update-mime-database", "xdg-mime"} {
		if _, err := exec.LookPath(tool); err != nil {
			return nil, fmt.Errorf("%s is missing: install the packages shared-mime-info and xdg-utils", tool)
		}
	}
	for _, file := range []struct {
		path string
		data []byte
	}{{mimePath, mimePackage}, {iconPath, icons.SVG}, {launcherPath, launcher(self)}} {
		path := filepath.Join(xdg.DataHome, file.path)
		if err := writeFile(path, file.data); err != nil {
			return done, err
		}
		done = append(done, "Wrote "+path)
	}
	if err := updateMimeDatabase(); err != nil {
		return done, err
	}
	// xdg-mime doesn't create the folder of its list.
	if err := os.MkdirAll(xdg.ConfigHome, 0o700); err != nil {
		return done, err
	}
	if err := run(exec.Command("xdg-mime", "default", launcherName, mimeType)); err != nil {
		return done, err
	}
	return append(done, ".htmlclay files now open with "+self), nil
}

// Uninstall takes back Install and start at login. Documents, settings and history stay.
func Uninstall() (done []string, err error) {
	mimeFile := filepath.Join(xdg.DataHome, mimePath)
	for _, path := range []string{
		loginFile(), filepath.Join(xdg.DataHome, launcherPath), filepath.Join(xdg.DataHome, iconPath), mimeFile,
	} {
		if err := os.Remove(path); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return done, err
		}
		done = append(done, "Removed "+path)
		if path == mimeFile {
			return done, errors.Join(updateMimeDatabase(), forgetDefault())
		}
	}
	return done, nil
}

// Installed reports whether the file type and launcher are registered, for this user or by a package.
func Installed() bool {
	_, noType := xdg.SearchDataFile(mimePath)
	_, noLauncher := xdg.SearchDataFile(launcherPath)
	return noType == nil && noLauncher == nil
}

func updateMimeDatabase() error {
	return run(exec.Command("update-mime-database", filepath.Join(xdg.DataHome, "mime")))
}

// forgetDefault removes the line that `xdg-mime default` wrote; the tool has no command for that.
func forgetDefault() error {
	path := filepath.Join(xdg.ConfigHome, "mimeapps.list")
	list, err := os.ReadFile(path)
	if err != nil {
		return unlessMissing(err)
	}
	var kept []byte
	for line := range strings.Lines(string(list)) {
		if strings.TrimRight(line, ";\n") != mimeType+"="+launcherName {
			kept = append(kept, line...)
		}
	}
	return writeFile(path, kept)
}

func loginFile() string {
	return filepath.Join(xdg.ConfigHome, "autostart", launcherName)
}

func loginEntry(program string) []byte {
	return []byte(strings.Replace(launcherTemplate, "Exec=htmlclay %F", "Exec="+execWord(program)+" "+LoginFlag, 1))
}

func launcher(program string) []byte {
	return []byte(strings.Replace(launcherTemplate, "Exec=htmlclay", "Exec="+execWord(program), 1))
}

// execWord writes a path as one word of an Exec line, where backslashes are read twice.
// It quotes only when it must, since xdg-open's own parser doesn't understand quotes.
func execWord(path string) string {
	word := strings.NewReplacer(`%`, `%%`, `\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, "\n", `\n`).Replace(path)
	if strings.ContainsAny(path, " \t\n\"'\\><~|&;$*?#()`") {
		return `"` + word + `"`
	}
	return word
}

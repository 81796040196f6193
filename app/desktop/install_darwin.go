package desktop

import (
	"errors"
	"fmt"
	"html"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

const (
	bundleID   = "local." + appName
	lsregister = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
)

// Install registers the app bundle that holds this program, and with it the
// .htmlclay file type. It returns a line for each thing that it did.
func Install() (done []string, err error) {
	app, err := bundle()
	if err != nil {
		return nil, err
	}
	if err := run(exec.Command(lsregister, "-f", app)); err != nil {
		return nil, err
	}
	return []string{".htmlclay files now open with " + app}, nil
}

// Uninstall takes back Install and start at login. Documents, settings and history stay.
func Uninstall() (done []string, err error) {
	if StartsAtLogin() {
		if err := SetStartAtLogin(false); err != nil {
			return nil, err
		}
		done = append(done, "Removed "+loginFile())
	}
	if app, err := bundle(); err == nil {
		if err := run(exec.Command(lsregister, "-u", app)); err != nil {
			return done, err
		}
		done = append(done, "Unregistered "+app+"; move it to the Bin, or the Finder registers it again")
	}
	return done, nil
}

// Installed reports whether this program is inside its app bundle, which the Finder registers on sight.
func Installed() bool {
	_, err := bundle()
	return err == nil
}

func bundle() (string, error) {
	self, err := LastingExecutable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	app, inBundle := strings.CutSuffix(filepath.Dir(self), "/Contents/MacOS")
	if !inBundle {
		return "", errors.New("only an app bundle can own a file type: run `build/package.sh macos` and move htmlclay.app to Applications")
	}
	return app, nil
}

func loginFile() string {
	return filepath.Join(xdg.Home, "Library", "LaunchAgents", bundleID+".plist")
}

func loginEntry(program string) []byte {
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key><array><string>%s</string><string>%s</string></array>
  <key>RunAtLoad</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`, bundleID, html.EscapeString(program), LoginFlag)
}

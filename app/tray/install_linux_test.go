package tray_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoubleClickAfterInstall(t *testing.T) {
	for name, folder := range map[string]string{"plain path": "bin", "path that needs quotes": `my "apps" $1`} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.needs("xdg-open", "xdg-mime", "update-mime-database", "gio")
			p := s.startDesktop(notes)
			// With this desktop named, xdg-open asks GIO, as a file manager does.
			s.env = append(s.env, "XDG_CURRENT_DESKTOP=X-Cinnamon", "DISPLAY=:none")
			const otherDefaults = "[Default Applications]\ntext/plain=editor.desktop\n"
			s.write(".config/mimeapps.list", otherDefaults)
			program := filepath.Join(s.home, folder, "htmlclay")
			s.must(os.Mkdir(filepath.Dir(program), 0o700))
			s.must(os.Link(s.program, program))

			s.run(program, "install")
			s.run("xdg-open", s.page("my page.htmlclay"))
			s.awaitVisit("my%20page.htmlclay")

			refused := filepath.Join(s.home, ".config/htmlclay/refused.htmlclay")
			s.must(os.WriteFile(refused, []byte(pageText), 0o600))
			s.run("xdg-open", refused)
			if call := p.awaitCall("notify"); !strings.Contains(call, "refused.htmlclay") {
				t.Errorf("the notification doesn't name the file: %s", call)
			}

			s.run(program, "uninstall")
			s.run(program, "uninstall")
			if info := s.run("gio", "info", "--attributes=standard::content-type", notes); strings.Contains(info, "x-htmlclay") {
				t.Errorf("the file type is still known:\n%s", info)
			}
			if list := s.read(".config/mimeapps.list"); strings.TrimSpace(list) != strings.TrimSpace(otherDefaults) {
				t.Errorf("mimeapps.list is now:\n%s", list)
			}
			if s.read(".local/share/applications/htmlclay.desktop") != "" || s.read(notes) != pageText {
				t.Error("uninstalling must remove the launcher and leave documents alone")
			}
			if history := s.run(program, "history", notes); !strings.Contains(history, "opened") {
				t.Errorf("history after uninstalling:\n%s", history)
			}
		})
	}
}

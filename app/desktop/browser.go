package desktop

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"htmlclay/server/site"
	"htmlclay/wire/peer"
)

// A browser has long since read a forwarding page of this age.
const forwardingLife = 10 * time.Minute

// OpenURL shows one of the app's addresses in the browser that $BROWSER names, or else in the
// system's. It doesn't wait for the browser, which outlives this process.
func OpenURL(address string) error {
	dirs, err := site.UserDirs()
	if err != nil {
		return err
	}
	// Only on Linux does the check's success with ourselves show that it will know a browser too.
	secret := peer.ReadSecret(dirs.Config)
	if secret.Key == "" || secret.Reason == "" && runtime.GOOS == "linux" {
		return browse(address)
	}
	entrance := site.Entrance(address, secret.Key)
	if os.Getenv("BROWSER") == "" && openUnseen(entrance) == nil {
		return nil
	}
	// Other users can read a program's arguments, so the browser gets a private file that leads there.
	page, err := writeForwarding(filepath.Join(dirs.State, "forwarding"), entrance)
	if err != nil {
		return err
	}
	return browse((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(page), "/")}).String())
}

func writeForwarding(folder, address string) (path string, err error) {
	earlier, _ := os.ReadDir(folder)
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > forwardingLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	page, err := os.CreateTemp(folder, "*.html")
	if err != nil {
		return "", err
	}
	_, err = page.Write(site.Forwarding(address))
	return page.Name(), errors.Join(err, page.Close())
}

func browse(url string) error {
	browsers := filepath.SplitList(os.Getenv("BROWSER"))
	if len(browsers) == 0 {
		if err := openWithSystem(url); err != nil {
			return fmt.Errorf("can't open a browser (set $BROWSER to name one): %w", err)
		}
		return nil
	}
	for _, browser := range browsers {
		if words := browserCommand(browser, url); launch(exec.Command(words[0], words[1:]...)) == nil {
			return nil
		}
	}
	return fmt.Errorf("can't run $BROWSER, %q: name an installed browser, or unset it", os.Getenv("BROWSER"))
}

// browserCommand reads one entry of $BROWSER: a program, whose path may hold
// spaces, or a program and its arguments, where %s stands for the URL.
func browserCommand(entry, url string) []string {
	words := strings.Fields(entry)
	if _, err := exec.LookPath(entry); err == nil || len(words) == 0 {
		return []string{entry, url}
	}
	i := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "%s") })
	if i < 0 {
		return append(words, url)
	}
	words[i] = strings.ReplaceAll(words[i], "%s", url)
	return words
}

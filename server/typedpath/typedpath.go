// Package typedpath reads a path as people type or paste it, where no shell has done that.
package typedpath

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"htmlclay/server/lazy"
)

var (
	quotes    = [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}, {"`", "`"}}
	homeStart = lazy.Regexp(`^(~|\$HOME|\$\{HOME\}|(?i:%USERPROFILE%))([/\\]|$)`)
	escaped   = lazy.Regexp(`\\(.)`)
	webStart  = lazy.Regexp(`^\s*(?i:https?)://`)
)

// ErrWebAddress is the refusal of a text for which IsWebAddress holds.
var ErrWebAddress = errors.New("that is a web address; name a file or a folder on this computer")

// IsWebAddress reports whether the text is an http or https address, and so no path.
func IsWebAddress(text string) bool { return webStart().MatchString(text) }

// Read understands quotes, ~ and $HOME, file:// addresses and a terminal's backslashes.
// The name of a file that exists is always taken as it is. The result may be relative.
func Read(text, home string) string {
	if exists(text) {
		return text
	}
	path := unquoted(strings.TrimSpace(text))
	if start := homeStart().FindString(path); start != "" {
		path = filepath.Join(home, unquoted(path[len(start):]))
	} else if local, isAddress := fromAddress(path); isAddress {
		return local
	}
	if plain := escaped().ReplaceAllString(path, "$1"); filepath.Separator == '/' && !exists(path) && exists(plain) {
		return plain
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func unquoted(text string) string {
	for _, pair := range quotes {
		rest, starts := strings.CutPrefix(text, pair[0])
		if inner, ends := strings.CutSuffix(rest, pair[1]); starts && ends {
			return strings.ReplaceAll(inner, `'\''`, "'")
		}
	}
	return text
}

func fromAddress(text string) (path string, isAddress bool) {
	const scheme = "file:"
	if len(text) < len(scheme) || !strings.EqualFold(text[:len(scheme)], scheme) {
		return "", false
	}
	written := text[len(scheme):]
	for _, host := range []string{"//localhost/", "///"} {
		if rest, found := strings.CutPrefix(written, host); found {
			written = "/" + rest
		}
	}
	if rest := strings.TrimPrefix(written, "/"); filepath.VolumeName(rest) != "" {
		written = rest // /C:/Users
	}
	// Some programs put file:// before a path without escaping it.
	path = written
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	path, err := url.PathUnescape(path)
	if err != nil || !exists(path) && exists(written) {
		path = written
	}
	return filepath.FromSlash(path), true
}

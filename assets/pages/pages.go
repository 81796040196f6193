// Package pages holds the app's own pages: home, history, and what a visitor
// sees in place of a document or on top of a read-only one.
package pages

import (
	"embed"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed static *.gohtml
var files embed.FS

// Static holds home.html, history.html and what they load from /static/.
var Static = must(fs.Sub(files, "static"))

var templates = template.Must(template.New("").
	Funcs(template.FuncMap{"style": style}).
	ParseFS(files, "*.gohtml"))

// NoticeData is the content of a notice page. Only Title is required.
type NoticeData struct {
	Title, Text string
	// Subject is the path or address that it is about.
	Subject string
	// Next is the likeliest way on.
	Next *Link
	// Retries is set if Next is the address that was refused.
	Retries bool
	// Command is a line for the visitor to run in a terminal.
	Command string
	// Script is the address of one that the page runs.
	Script  string
	HomeURL string
	Links   []Link
}

// Link is a place that a notice page suggests.
type Link struct{ Label, URL string }

// Notice writes a page that loads nothing but its Script, so any origin can serve it.
func Notice(w io.Writer, n NoticeData) error {
	return templates.ExecuteTemplate(w, "notice.gohtml", n)
}

// Banner returns the markup that tells the reader of a read-only file how to edit it.
func Banner(path, openURL string) string {
	var markup strings.Builder
	data := NoticeData{Command: OpenCommand(path), Next: &Link{Label: "Open it for editing…", URL: openURL}}
	if err := templates.ExecuteTemplate(&markup, "banner.gohtml", data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(markup.String())
}

var plainWord = regexp.MustCompile(`^[\w./@%+=:,-]+$`)

// OpenCommand returns the shell command that opens the file at path for editing.
func OpenCommand(path string) string { return "htmlclay open " + shellWord(path) }

// TrustCommand returns the shell command that trusts the folder at path.
func TrustCommand(path string) string { return "htmlclay trust " + shellWord(path) }

func shellWord(path string) string {
	if !plainWord.MatchString(path) {
		path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}

func style(name string) (template.CSS, error) {
	css, err := fs.ReadFile(Static, name)
	return template.CSS(css), err //nolint:gosec // Our own embedded file.
}

// must is for calls that fail only if an embedded file is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

package loaded

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/history"
	"htmlclay/server/markup"
)

// IsCutOff reports whether a change looks like a write that was not finished: the file is gone, or lacks its end.
func (f *Files) IsCutOff(change history.FileChange) bool {
	before, errBefore := Read(f.store, change.Path, change.Before)
	after, errAfter := Read(f.store, change.Path, change.After)
	if errBefore != nil || errAfter != nil {
		return false
	}
	if len(after) < len(before) && bytes.HasPrefix(before, after) {
		return true
	}
	switch kind := strings.ToLower(filepath.Ext(change.Path)); {
	case kind == ".html" || kind == ".htm":
		return markup.CutOff(before, after)
	case isWhole[kind] != nil && (len(before) == 0 || isWhole[kind](before)):
		return !isWhole[kind](after)
	}
	return IsText(before) && endsWith("\n")(before) && !endsWith("\n")(after)
}

// isWhole tells by a file's own syntax. That is only asked of a file that kept to it before.
var isWhole = map[string]func([]byte) bool{
	".css": isWholeCSS, ".js": isScript, ".mjs": isScript, ".json": json.Valid, ".svg": isXML, ".xml": isXML,
	".png": endsWith("IEND\xaeB`\x82"), ".jpg": endsWith("\xff\xd9"), ".jpeg": endsWith("\xff\xd9"), ".gif": endsWith("\x00;"),
}

func endsWith(end string) func([]byte) bool {
	return func(content []byte) bool { return bytes.HasSuffix(content, []byte(end)) }
}

func isScript(content []byte) bool {
	_, err := js.Parse(parse.NewInputString(string(content)), js.Options{})
	return err == nil
}

func isXML(content []byte) bool { return xml.Unmarshal(content, new(struct{})) == nil }

// isWholeCSS reports whether the last rule and the last comment are closed.
func isWholeCSS(content []byte) bool {
	depth, closed := 0, true
	for lexer := css.NewLexer(parse.NewInputString(string(content))); ; {
		kind, text := lexer.Next()
		switch kind {
		case css.ErrorToken:
			return depth <= 0 && closed
		case css.WhitespaceToken:
			continue
		case css.CommentToken:
			closed = closed && bytes.HasSuffix(text, []byte("*/"))
			continue
		case css.LeftBraceToken:
			depth++
		case css.RightBraceToken:
			depth--
		}
		closed = kind == css.RightBraceToken || kind == css.SemicolonToken
	}
}

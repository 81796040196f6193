package wire

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"
)

// Reply is a status line that holds a handler's answer in words, and not its progress.
type Reply struct {
	// Redpen marks the line, and is 1. It comes first so that a line cut short is still known for a reply.
	Redpen int    `json:"redpen"`
	Text   string `json:"reply"`
	// Append adds Text to the answer so far, which it otherwise replaces.
	Append bool `json:"append,omitempty"`
	// HTMD marks a copy of text that also travels in TypeHTMD frames.
	HTMD bool `json:"htmd,omitempty"`
}

// cutShort matches the start of a reply, up to the last whole character of its text.
var cutShort = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{\s*"redpen"\s*:\s*1\s*,\s*"reply"\s*:\s*"(?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*`)
})

// Reply gives the reply that a status frame holds, if it holds one. One that was cut at MaxText ends in an ellipsis.
func (f Frame) Reply() (reply Reply, ok bool) {
	if f.Type != TypeStatus || !strings.Contains(f.Text, `"redpen"`) {
		return Reply{}, false
	}
	err := json.Unmarshal([]byte(f.Text), &reply)
	if _, isCut := errors.AsType[*json.SyntaxError](err); isCut {
		err = json.Unmarshal([]byte(cutShort().FindString(f.Text)+`…"}`), &reply)
	}
	return reply, err == nil && reply.Redpen != 0
}

// Answers reports whether the frame carries part of an answer, as events or as a reply.
func (f Frame) Answers() bool {
	_, isReply := f.Reply()
	return isReply || f.Type == TypeHTMD
}

// Package wire defines the envelope that a page and a program exchange about one file.
//
// The packages below it do the work: handler answers requests, client finds the
// host and talks to it, hub is the host's side, and htmd is the format of streamed answers.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"
)

// Version is the envelope's `v`.
const Version = 1

// The frame types in use. A host routes any type that starts with TypePrefix.
const (
	TypePrefix   = "wire/"
	TypeRequest  = "wire/request"
	TypeDescribe = "wire/describe"
	TypeAck      = "wire/ack"
	TypeStatus   = "wire/status"
	TypeHTMD     = "wire/htmd" // the payload is an array of .htmd events
	TypeDone     = "wire/done"
	TypeError    = "wire/error"
	TypeCancel   = "wire/cancel"
)

// The senders that a host stamps into From.
const (
	FromPage    = "page"
	FromProcess = "process"
)

// The handler modes. Only a ModeJSONL handler is sent requests that name a helper.
const (
	ModeRaw   = "raw"
	ModeJSONL = "jsonl"
)

// DocumentNone as a request's Document promises that the request leaves the file alone.
const DocumentNone = "none"

// Limits of one frame, in bytes. Longer text is cut; the rest is refused.
const (
	MaxFrame = 1 << 20
	MaxText  = 4096
	MaxID    = 128
	MaxType  = 64
)

// The reasons why Parse refuses a frame.
var (
	ErrTooLarge    = errors.New("wire frame too large")
	ErrInvalidJSON = errors.New("invalid JSON")
	ErrInvalidType = errors.New("invalid type")
	ErrInvalidID   = errors.New("invalid id")
)

// Frame is one message. The host stamps V, From and File.
type Frame struct {
	V    int    `json:"v,omitempty"`
	Type string `json:"type"`
	// ID names the request that the frame starts or belongs to.
	ID      string          `json:"id"`
	From    string          `json:"from,omitempty"`
	File    string          `json:"file,omitempty"`
	Text    string          `json:"text,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
	// Helper names the structured handler that a request is meant for.
	Helper string `json:"helper,omitempty"`
	// Document is "edit" or DocumentNone.
	Document string `json:"document,omitempty"`
}

// Parse reads a frame as a client sent it: V and From are discarded, and long text is cut.
func Parse(data []byte) (Frame, error) {
	if len(data) > MaxFrame {
		return Frame{}, ErrTooLarge
	}
	var sent struct {
		Frame
		V    json.RawMessage `json:"v"`
		From json.RawMessage `json:"from"`
	}
	if err := decode(data, &sent); err != nil {
		return Frame{}, err
	}
	err := sent.admit()
	return sent.Frame, err
}

func decode(data []byte, into any) error {
	// The decoder would leave invalid UTF-8 in a payload, and a browser drops a socket that carries any.
	if json.Unmarshal(bytes.ToValidUTF8(data, []byte("\uFFFD")), into) != nil {
		return ErrInvalidJSON
	}
	return nil
}

// admit holds a client's frame to the limits.
func (f *Frame) admit() error {
	f.Text = Cut(f.Text, MaxText)
	switch {
	case len(f.Payload) > MaxFrame:
		return ErrTooLarge
	case !strings.HasPrefix(f.Type, TypePrefix) || len(f.Type) > MaxType:
		return ErrInvalidType
	case f.ID == "" || len(f.ID) > MaxID:
		return ErrInvalidID
	}
	return nil
}

// Asks reports whether the frame starts a request.
func (f Frame) Asks() bool { return f.Type == TypeRequest || f.Type == TypeDescribe }

// Terminal reports whether the frame ends its request.
func (f Frame) Terminal() bool { return f.Type == TypeDone || f.Type == TypeError }

// Cancelled reports whether the frame ends a request that was cancelled.
func (f Frame) Cancelled() bool {
	if f.Type != TypeError {
		return false
	}
	var cause Cause
	return f.Text == TextCancelled || json.Unmarshal(f.Payload, &cause) == nil && cause.Code == CodeCancelled
}

// JSON encodes a value on one line, leaving <, > and & as they are.
// It panics on a value that has no encoding, such as a frame whose Payload is not JSON.
func JSON(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return line.Bytes()[:line.Len()-1]
}

// Cut shortens UTF-8 text to at most limit bytes, between two characters.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

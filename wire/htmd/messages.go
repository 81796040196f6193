package htmd

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"unicode"

	"htmlclay/wire/sse"
)

// messageReader cuts a byte stream into the JSON texts of its messages.
type messageReader struct {
	stream *sse.Reader
	format Format
}

// next gives a message, valid until the next call, or io.EOF.
func (m *messageReader) next() ([]byte, error) {
	message, err := m.read()
	if errors.Is(err, bufio.ErrTooLong) {
		return nil, ErrTooLong
	}
	return message, err
}

func (m *messageReader) read() ([]byte, error) {
	for m.format != SSE {
		line, err := m.stream.Line()
		switch {
		case err != nil:
			return nil, err
		case isBlank(line):
		case m.format == Auto:
			m.format = detect(line)
			m.stream.UnreadLine()
		default:
			return line, nil
		}
	}
	for {
		event, err := m.stream.Next()
		if err != nil || event.Name == "" || event.Name == "message" {
			return event.Data, err
		}
	}
}

func detect(line []byte) Format {
	field, _, found := bytes.Cut(line, []byte(":"))
	if found && slices.Contains([]string{"data", "event", "id", "retry", ""}, string(field)) {
		return SSE
	}
	return JSONL
}

// isBlank goes by JavaScript's white space, which has U+FEFF and lacks U+0085.
func isBlank(line []byte) bool {
	return !bytes.ContainsFunc(line, func(r rune) bool {
		return r != '\uFEFF' && (r == '\u0085' || !unicode.IsSpace(r))
	})
}

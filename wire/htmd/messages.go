package htmd

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"
	"unicode"
)

// messageReader cuts a byte stream into the JSON texts of its messages.
type messageReader struct {
	lines   *bufio.Scanner
	format  Format
	started bool
	data    []byte

	searched int  // bytes of the pending line that hold no line end
	afterCR  bool // an LF that comes next belongs to the last line end
}

func newMessageReader(r io.Reader, format Format) *messageReader {
	m := &messageReader{lines: bufio.NewScanner(r), format: format}
	m.lines.Buffer(make([]byte, 32<<10), MaxMessage+len("\r\n"))
	m.lines.Split(m.splitLine)
	return m
}

// next gives a message, valid until the next call, or io.EOF.
func (m *messageReader) next() ([]byte, error) {
	m.data = m.data[:0]
	wanted := true
	for m.lines.Scan() {
		line := m.lines.Bytes()
		if !m.started {
			line, m.started = bytes.TrimPrefix(line, []byte("\uFEFF")), true
		}
		if m.format != SSE {
			if isBlank(line) {
				continue
			}
			if m.format == Auto {
				m.format = detect(line)
			}
			if m.format != SSE {
				return line, nil
			}
		}
		if len(line) == 0 {
			if wanted && len(m.data) > 0 {
				return m.data[:len(m.data)-1], nil
			}
			m.data, wanted = m.data[:0], true
			continue
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			if len(m.data)+len(value) > MaxMessage {
				return nil, ErrTooLong
			}
			m.data = append(append(m.data, value...), '\n')
		case "event":
			wanted = len(value) == 0 || string(value) == "message"
		}
	}
	return nil, cmp.Or(m.lines.Err(), io.EOF)
}

// splitLine ends a line at LF, CRLF or CR, and never waits to see what follows a CR.
func (m *messageReader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if m.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	end := indexLineEnd(data, max(start, m.searched))
	switch {
	case end-start > MaxMessage:
		return 0, nil, ErrTooLong
	case end < len(data):
		m.searched, m.afterCR = 0, data[end] == '\r'
		return end + 1, data[start:end], nil
	case atEOF && end > start && m.lines.Err() == nil:
		m.searched = 0
		return end, data[start:], nil
	}
	m.searched = end
	return 0, nil, nil
}

// indexLineEnd finds the first CR or LF, or else the end. It looks through a
// window at a time, so a stream with only one of the two still takes linear time.
func indexLineEnd(data []byte, from int) int {
	for ; from < len(data); from += 256 {
		window := data[from:min(from+256, len(data))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return len(data)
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

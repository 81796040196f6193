package sse_test

import (
	"bytes"
	"errors"
	"io"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"htmlclay/wire/sse"
)

func TestWriter(t *testing.T) {
	response := httptest.NewRecorder()
	stream := sse.Start(response)
	if header := response.Header(); !response.Flushed || header.Get("Content-Type") != "text/event-stream" ||
		header.Get("Cache-Control") != "no-store" || header.Get("Connection") != "keep-alive" || header.Get("X-Accel-Buffering") != "no" {
		t.Errorf("flushed %v with headers %v", response.Flushed, header)
	}
	err := errors.Join(stream.Event("cursor", 7, []byte("{}")), stream.Event("", 0, []byte("a\nb")), stream.Keepalive())
	if want := "event: cursor\nid: 7\ndata: {}\n\ndata: a\ndata: b\n\n: keepalive\n\n"; err != nil || response.Body.String() != want {
		t.Errorf("wrote %q, %v", response.Body, err)
	}
}

func TestReaderSkipsCommentsAndDropsAnEventThatIsCutOff(t *testing.T) {
	reader := sse.NewReader(iotest.OneByteReader(strings.NewReader(": hi\n\nevent: lost\n\nid: 1\r\ndata:a\r\n\r\nid: 2\ndata: b\n")))
	if event, err := reader.Next(); err != nil || event.Name != "" || event.ID != "1" || string(event.Data) != "a" {
		t.Errorf("got %+v, %v", event, err)
	}
	if event, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("got %+v, %v", event, err)
	}
}

func TestReaderTakesEveryLineEndAndAByteOrderMark(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		stream := strings.ReplaceAll("\uFEFF"+string(sse.Append(nil, []byte("a\nb"))), "\n", end)
		if event, err := sse.NewReader(iotest.OneByteReader(strings.NewReader(stream))).Next(); err != nil || string(event.Data) != "a\nb" {
			t.Errorf("%q gave %+v, %v", stream, event, err)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte(" a\n\ndata: b\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.ReplaceAll(data, []byte("\r"), nil)
		response := httptest.NewRecorder()
		written := sse.Start(response).Event("name", 1, data)
		if event, err := sse.NewReader(response.Body).Next(); written != nil || err != nil || !bytes.Equal(event.Data, data) {
			t.Errorf("%q came back as %q, %v", data, event.Data, err)
		}
	})
}

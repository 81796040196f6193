package handler

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"unicode/utf8"

	"htmlclay/wire"
)

func FuzzLines(f *testing.F) {
	f.Add([]byte("a\r\n\x1b[1m€\r\xffb\n\n"))
	f.Fuzz(func(t *testing.T, output []byte) {
		synctest.Test(t, func(t *testing.T) {
			var whole, trickled []string
			readLines(bytes.NewReader(output), func(line string) { whole = append(whole, line) })
			readLines(iotest.OneByteReader(bytes.NewReader(output)), func(line string) { trickled = append(trickled, line) })
			unsafe := func(line string) bool {
				return line == "" || !utf8.ValidString(line) || strings.ContainsAny(line, "\x1b\r\n")
			}
			if !slices.Equal(whole, trickled) || slices.ContainsFunc(whole, unsafe) {
				t.Errorf("got %q and %q", whole, trickled)
			}
		})
	})
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"type":"status","text":"a","progress":{"completed":1,"total":2,"unit":"b"}}`))
	f.Add([]byte(`{"type":"error","code":"a","message":"b","details":{}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		parsed, fault := parseRecord(line)
		if fault == nil && (!json.Valid(line) || len(parsed.text) > wire.MaxText) || fault != nil && !json.Valid(fault.Cause.Details) {
			t.Errorf("%q gave %+v, %v", line, parsed, fault)
		}
	})
}

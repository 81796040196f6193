package wire_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"htmlclay/wire"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		name, sent, want string
		err              error
	}{
		{name: "stamps and unknown fields go", sent: `{"v":"x","from":7,"type":"wire/x","id":"1","extra":1,"text":""}`, want: `{"type":"wire/x","id":"1"}`},
		{name: "the payload stays", sent: "{\"type\":\"wire/x\",\"id\":\"1\",\"payload\":{\"z\":\n12345678901234567890,\"a\":\"<&>\"}}", want: `{"type":"wire/x","id":"1","payload":{"z":12345678901234567890,"a":"<&>"}}`},
		{name: "a null payload stays", sent: `{"type":"wire/done","id":"1","payload":null}`, want: `{"type":"wire/done","id":"1","payload":null}`},
		{name: "text is cut between characters", sent: `{"type":"wire/x","id":"1","text":"` + strings.Repeat("€", 2000) + `"}`, want: `{"type":"wire/x","id":"1","text":"` + strings.Repeat("€", 1365) + `"}`},
		{name: "not JSON", sent: `{"type":`, err: wire.ErrInvalidJSON},
		{name: "foreign type", sent: `{"type":"request","id":"1"}`, err: wire.ErrInvalidType},
		{name: "long type", sent: `{"type":"wire/` + strings.Repeat("x", 60) + `","id":"1"}`, err: wire.ErrInvalidType},
		{name: "no id", sent: `{"type":"wire/x"}`, err: wire.ErrInvalidID},
		{name: "long id", sent: `{"type":"wire/x","id":"` + strings.Repeat("x", 129) + `"}`, err: wire.ErrInvalidID},
		{name: "too large", sent: strings.Repeat(" ", wire.MaxFrame+1), err: wire.ErrTooLarge},
	} {
		frame, err := wire.Parse([]byte(c.sent))
		if got := string(wire.JSON(frame)); !errors.Is(err, c.err) || err == nil && got != c.want {
			t.Errorf("%s: got %.200s, %v", c.name, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("{\"type\":\"wire/x\",\"id\":\"1\",\"text\":\"a\\nb\",\"payload\":[\n\"\xff\"]}"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		frame, err := wire.Parse(sent)
		if err != nil {
			return
		}
		line := wire.JSON(frame)
		again, err := wire.Parse(line)
		if !utf8.Valid(line) || bytes.ContainsAny(line, "\r\n") || err != nil || !bytes.Equal(wire.JSON(again), line) {
			t.Errorf("%q became %q, %v", sent, line, err)
		}
	})
}

func TestSeqRisesPastWhatAClientHasSeen(t *testing.T) {
	seen := wire.NextSeq() + 60_000
	wire.SawSeq(seen)
	wire.SawSeq(time.Now().AddDate(1, 0, 0).UnixMilli())
	if first, second := wire.NextSeq(), wire.NextSeq(); first != seen+1 || second != seen+2 {
		t.Errorf("after %d came %d and %d", seen, first, second)
	}
}

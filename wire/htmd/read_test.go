package htmd_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"htmlclay/wire/htmd"
)

// choppy returns its data in pieces of random size.
type choppy struct {
	r      io.Reader
	random *rand.Rand
}

func (c choppy) Read(p []byte) (int, error) {
	return c.r.Read(p[:min(len(p), 1+c.random.IntN(1+c.random.IntN(90)))])
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 5)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(8) {
		text.WriteString(pick(random, "a", " ", "é", "語", "🪁", "\n", "\r", `"`, `\`, "\x00", "\u2028", "\uFEFF", "data:", `\ud83e`))
	}
	return text.String()
}

func chunk(text string) string {
	return `{"type":"stream","seq":1,"target":"$","chunk":"` + text + `"}`
}

func TestFraming(t *testing.T) {
	a, b := chunk("a"), chunk("b")
	for _, c := range []struct {
		name, stream string
		format       htmd.Format
		chunks, err  string
	}{
		{name: "empty"},
		{name: "JSONL without a last line end", stream: a + "\r\n\n" + b, chunks: "ab"},
		{name: "JSONL with CR", stream: a + "\r" + b + "\r", chunks: "ab"},
		{name: "blank by JavaScript's rules", stream: "\u00a0\uFEFF\t\n" + a, chunks: "a"},
		{name: "U+0085 is not blank", stream: a + "\n\u0085\n", chunks: "a", err: "wire message 2 is not valid JSON"},
		{name: "one BOM", stream: "\uFEFFdata:" + a + "\n\n", chunks: "a"},
		{name: "two BOMs", stream: "\uFEFF\uFEFF" + a, err: "wire message 1 is not valid JSON"},
		{name: "SSE line ends", stream: "data: " + a + "\r\rdata: " + b + "\r\n\r\n", chunks: "ab"},
		{name: "comments and other fields", stream: "\n: hi\n\nid: 4\nretry: 9\nmood: fine\ndata: " + a + "\n\n", chunks: "a"},
		{name: "joined data", stream: "data: " + strings.Replace(a, ",", ",\ndata\ndata: ", 1) + "\n\n", chunks: "a"},
		{name: "other events", stream: "event: ping\ndata: x\n\ndata: " + a + "\n\nevent: x\nevent:\ndata: " + b + "\n\n", chunks: "ab"},
		{name: "a name ends with its message", stream: "event: ping\n\ndata: " + a + "\n\n", chunks: "a"},
		{name: "unfinished message", stream: "data: " + a + "\n\ndata: " + b + "\n \n", chunks: "a"},
		{name: "empty data", stream: "retry: 1\ndata:\n\n", err: "wire message 1 is not valid JSON"},
		{name: "numbering", stream: "event: x\ndata: 1\n\n:\n\ndata: " + a + "\n\ndata: {}\n\n", chunks: "a", err: "wire message 2 is not a valid wire event"},
		{name: "sniffing does not trim", stream: " data: " + a + "\n\n", err: "wire message 1 is not valid JSON"},
		{name: "told JSONL", stream: "data: " + a + "\n\n", format: htmd.JSONL, err: "wire message 1 is not valid JSON"},
		{name: "told SSE", stream: a + "\ndata: " + b + "\n\n", format: htmd.SSE, chunks: "b"},
		{name: "split surrogate pair", stream: chunk(`x\ud83e`) + "\n" + chunk("") + "\n" + chunk(`\ude81y`), chunks: "x🪁y"},
		{name: "half a pair", stream: chunk(`\ud83e`) + "\n" + chunk(`y`), chunks: "\uFFFDy"},
	} {
		events, err := collect(htmd.Read(iotest.OneByteReader(strings.NewReader(c.stream)), c.format))
		var chunks strings.Builder
		for _, event := range events {
			chunks.WriteString(event.Chunk)
		}
		if chunks.String() != c.chunks || (err == nil) != (c.err == "") || !strings.HasPrefix(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %q, %v; want %q, %s", c.name, &chunks, err, c.chunks, c.err)
		}
	}
}

func TestAnyChunkingReadsTheSame(t *testing.T) {
	for seed := range uint64(400) {
		random := seeded(seed)
		texts := make([]string, random.IntN(12))
		for i := range texts {
			texts[i] = randomText(random)
		}
		options := htmd.TextOptions{DocID: randomText(random)}
		options.Attrs = map[string]string{randomText(random): randomText(random)}
		want, _ := collect(htmd.StreamText(sequence(texts...), options))

		var out strings.Builder
		if err := htmd.Write(t.Context(), &out, pick(random, htmd.SSE, htmd.JSONL), sequence(want...)); err != nil {
			t.Fatal(err)
		}
		stream := pick(random, "", "\uFEFF") + strings.ReplaceAll(out.String(), "\n", pick(random, "\n", "\r", "\r\n"))
		got, err := collect(htmd.Read(choppy{strings.NewReader(stream), random}, htmd.Auto))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %q read as %+v, %v", seed, stream, got, err)
		}
	}
}

func TestAnEventIsYieldedBeforeTheNextRead(t *testing.T) {
	broken := errors.New("line down")
	for _, stream := range []string{chunk("a") + "\r", "data: " + chunk("a") + "\r\n\r", chunk("a") + "\n" + `{"type":"str`} {
		events, err := collect(htmd.Read(io.MultiReader(strings.NewReader(stream), iotest.ErrReader(broken)), htmd.Auto))
		if len(events) != 1 || !errors.Is(err, broken) {
			t.Errorf("%q: got %d events, %v", stream, len(events), err)
		}
	}
}

func TestMessageLimit(t *testing.T) {
	longest := chunk(strings.Repeat("x", htmd.MaxMessage-len(chunk(""))))
	if events, err := collect(htmd.Read(strings.NewReader("\r\n"+longest+"\r\n"), htmd.Auto)); len(events) != 1 || err != nil {
		t.Errorf("at the limit: %d events, %v", len(events), err)
	}
	for _, stream := range []string{longest + " \n", longest + longest, strings.Repeat("data:"+longest[:1<<20]+"\n", 9)} {
		_, err := collect(htmd.Read(strings.NewReader(stream), htmd.Auto))
		if failure, ok := errors.AsType[*htmd.MessageError](err); !ok || failure.Number != 1 || !errors.Is(err, htmd.ErrTooLong) {
			t.Errorf("over the limit: %v", err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("\uFEFF: hi\r\nevent: message\rdata: "+chunk(`\ud83e`)+"\n\ndata:"+chunk(`\ude81`)+"\n\n", uint64(1))
	f.Add(`{"type":"region","seq":0,"id":"$.a","tag":"p","parent":"$.b.c"}`+"\r\n"+chunk("é"), uint64(2))
	f.Fuzz(func(t *testing.T, stream string, seed uint64) {
		whole, wholeErr := collect(htmd.Read(strings.NewReader(stream), htmd.Auto))
		pieces, piecesErr := collect(htmd.Read(choppy{strings.NewReader(stream), seeded(seed)}, htmd.Auto))
		if !reflect.DeepEqual(whole, pieces) || fmt.Sprint(wholeErr) != fmt.Sprint(piecesErr) {
			t.Fatalf("whole: %+v, %v; in pieces: %+v, %v", whole, wholeErr, pieces, piecesErr)
		}
		document := htmd.NewDocument(htmd.Limits{})
		for _, event := range whole {
			if _, err := document.Apply(event); errors.Is(err, htmd.ErrInvalid) {
				t.Fatalf("read an invalid event: %v", err)
			}
		}
	})
}

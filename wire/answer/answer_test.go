package answer_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/htmd"
)

func TestReader(t *testing.T) {
	status := func(text string) wire.Frame { return wire.Frame{Type: wire.TypeStatus, Text: text} }
	events := wire.Frame{Type: wire.TypeHTMD, Payload: []byte(`[{"type":"stream","seq":5,"target":"$.a","chunk":"native"}]`)}
	done, failed := wire.Frame{Type: wire.TypeDone}, wire.Frame{Type: wire.TypeError, Text: "no"}
	for _, c := range []struct {
		name, text       string
		frames           []wire.Frame
		closed, complete bool
	}{
		{"no words", "", []wire.Frame{status(`{"tool":"output"}`), done}, true, true},
		{"replies", "new text", []wire.Frame{status(`{"redpen":1,"reply":"old"}`), status(`{"redpen":1,"reply":"new"}`), status(`{"redpen":1,"reply":" text","append":true}`), done}, true, true},
		{"a reply that the host cut", "Hi\n…", []wire.Frame{status(`{"redpen": 1, "reply": "Hi\n\u20`), done}, true, true},
		{"events and their copy", "native", []wire.Frame{events, status(`{"redpen":1,"reply":"native","htmd":true}`), done}, false, false},
		{"closing words", "Fixed.", []wire.Frame{{Type: wire.TypeDone, Text: "Fixed."}}, true, true},
		{"a reply and closing words", "Hi\n\nBye", []wire.Frame{status(`{"redpen":1,"reply":"Hi"}`), {Type: wire.TypeDone, Text: "Bye"}}, true, true},
		{"a failure", "native", []wire.Frame{events, failed}, true, false},
		{"a bad payload", "", []wire.Frame{{Type: wire.TypeHTMD, Payload: []byte(`[1]`)}, done}, true, false},
	} {
		var reader answer.Reader
		document := htmd.NewDocument(htmd.Limits{})
		for _, frame := range c.frames {
			for _, event := range reader.Events(frame) {
				if applied, err := document.Apply(event); !applied {
					t.Errorf("%s: %+v was refused: %v", c.name, event, err)
				}
			}
		}
		if document.Text() != c.text || document.Closed() != c.closed || document.Complete() != c.complete {
			t.Errorf("%s: got %q, closed %v, complete %v", c.name, document.Text(), document.Closed(), document.Complete())
		}
	}
}

func TestTranscriptEndsAsTheDocumentDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	regions := []string{"$", "$.a", "$.a.x", "$.b"}
	for range 2000 {
		transcript, document, shown := answer.NewTranscript(), htmd.NewDocument(htmd.Limits{}), ""
		var events []htmd.Event
		for seq := range random.Int64N(8) {
			region, text := regions[random.IntN(len(regions))], []string{"", "\n", "x", fmt.Sprint(seq)}[random.IntN(4)]
			event := htmd.Event{Type: htmd.TypeStream, Seq: seq, Target: region, Chunk: text}
			if random.IntN(5) == 0 {
				event = htmd.Event{Type: htmd.TypeRegionReplace, Seq: seq, ID: region, Body: text}
			}
			_, _ = document.Apply(event)
			added, _ := transcript.Apply(event)
			shown, events = shown+added, append(events, event)
		}
		rest, replaces := transcript.Rest()
		if replaces {
			shown = ""
		}
		if shown+rest != document.Text() {
			t.Fatalf("%+v showed %q, want %q", events, shown+rest, document.Text())
		}
	}
}

func TestTranscriptStreamsRegionsThatFillInOrder(t *testing.T) {
	transcript := answer.NewTranscript()
	for seq, step := range [][3]string{{"$.a", "one", "one"}, {"$.a", "!", "!"}, {"$.b", "two", "\n\ntwo"}, {"$.a", "late", ""}} {
		if added, err := transcript.Apply(htmd.Event{Type: htmd.TypeStream, Seq: int64(seq), Target: step[0], Chunk: step[1]}); added != step[2] || err != nil {
			t.Errorf("%q added %q, %v", step, added, err)
		}
	}
}

package htmd_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"htmlclay/wire/htmd"
)

func TestWriterUsesNoNumberForAFailedCall(t *testing.T) {
	w := htmd.NewWriter("d")
	if _, err := w.Region("$.a", htmd.RegionOptions{Parent: "a"}); err == nil || !strings.HasPrefix(err.Error(), `invalid region id "a": `) {
		t.Errorf("bad parent: %v", err)
	}
	if event, err := w.Error("hiccup", htmd.ErrorOptions{Recoverable: true}); err != nil || event.Seq != 0 {
		t.Errorf("got %+v, %v", event, err)
	}
	if event, err := w.Error("crash", htmd.ErrorOptions{}); err != nil || event.Seq != 1 {
		t.Errorf("got %+v, %v", event, err)
	}
	if _, err := w.Done("a"); err == nil || errors.Is(err, htmd.ErrClosed) {
		t.Errorf("the id is checked first: %v", err)
	}
	if _, err := w.Close(); !errors.Is(err, htmd.ErrClosed) || !strings.HasPrefix(err.Error(), `document "d" is closed; `) {
		t.Errorf("after a fatal error: %v", err)
	}
}

func TestStreamTextReportsAFailedSource(t *testing.T) {
	broken := errors.New("model unplugged")
	source := io.MultiReader(strings.NewReader("so far"), iotest.ErrReader(broken))
	var out strings.Builder
	err := htmd.Write(t.Context(), &out, htmd.JSONL, htmd.StreamText(htmd.Chunks(source), htmd.TextOptions{}))
	want := `{"type":"doc-open","seq":0,"id":"htmd","schemaVersion":"0.1"}
{"type":"region","seq":1,"id":"$.body","tag":"div"}
{"type":"stream","seq":2,"target":"$.body","chunk":"so far"}
{"type":"error","seq":3,"message":"model unplugged","recoverable":false,"region":"$.body"}
`
	if !errors.Is(err, broken) || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestStreamTextRefusesABadRegionBeforeAnyEvent(t *testing.T) {
	if events, err := collect(htmd.StreamText(sequence("a"), htmd.TextOptions{Region: "body"})); len(events) > 0 || err == nil {
		t.Errorf("got %+v, %v", events, err)
	}
}

func TestStreamTextPullsOnDemandAndStopsItsSource(t *testing.T) {
	pulled, stopped := 0, false
	endless := func(yield func(string, error) bool) {
		for pulled = 1; yield("", nil) && yield("more", nil); pulled++ {
			continue
		}
		stopped = true
	}
	for event, err := range htmd.StreamText(endless, htmd.TextOptions{}) {
		if err != nil || event.Seq == 4 {
			break
		}
	}
	if pulled != 3 || !stopped {
		t.Errorf("pulled %d chunks, stopped=%v", pulled, stopped)
	}
}

func TestChunksNeverSplitACharacter(t *testing.T) {
	for seed := range uint64(200) {
		random := seeded(seed)
		text := strings.Repeat(randomText(random), 20)
		chunks, err := collect(htmd.Chunks(choppy{strings.NewReader(text), random}))
		broken := slices.ContainsFunc(chunks, func(chunk string) bool { return !utf8.ValidString(chunk) })
		if err != nil || broken || strings.Join(chunks, "") != text {
			t.Fatalf("seed %d: %q, %v", seed, chunks, err)
		}
	}
	if chunks, _ := collect(htmd.Chunks(strings.NewReader("a\xe8\xaa"))); !slices.Equal(chunks, []string{"a", "\xe8\xaa"}) {
		t.Errorf("a cut-off last character: %q", chunks)
	}
}

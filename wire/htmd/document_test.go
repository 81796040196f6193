package htmd_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"htmlclay/wire/htmd"
)

// event reads a step such as "stream $.a hello".
func event(seq int, step string) htmd.Event {
	words := append(strings.Fields(step), "", "")
	first, second := words[1], words[2]
	return htmd.Event{
		Type: htmd.Type(words[0]), Seq: int64(seq), ID: first, Target: first, Recoverable: first == "recoverable",
		SchemaVersion: second, Parent: second, Chunk: second, Body: second,
	}
}

// outline draws a region as id=text(children), with ! when it is done.
func outline(r *htmd.Region) string {
	out := r.ID
	if r.Done {
		out += "!"
	}
	if r.Text() != "" {
		out += "=" + r.Text()
	}
	for _, child := range r.Children {
		out += "(" + outline(child) + ")"
	}
	return out
}

// A step that starts with "-" is refused; with "*" it is over a limit.
func TestLifecycle(t *testing.T) {
	for name, c := range map[string]struct{ steps, want string }{
		"version":          {"-doc-open d 0.2; doc-open d 0.1; -doc-open d 0.1; -doc-done e; doc-done d; -stream $ x", "$!"},
		"no open":          {"stream $.a.b x; -doc-open d 0.1; doc-done any", "$!($.a!($.a.b!=x))"},
		"out of order":     {"region $.a; region $.b; stream $.b 2; stream $.a 1; region $.a $.b", "$($.a=1)($.b=2)"},
		"links, not names": {"region $.a.x $.b; region-done $.a; stream $.a.x 1; region-done $.b; -stream $.a.x 2", "$($.b!($.a.x!=1))($.a!)"},
		"own ancestor":     {"-region $.a $.a; -region $.a $.a.b; region $.c $.d; -region $.d $.c; -region $ $.d; region $", "$($.d($.c))"},
		"inside done":      {"region-done $.a; region-done $.a; -region $.a.b; -region-done $.a.b; -region-replace $.a.b; region $.a", "$($.a!)"},
		"replace":          {"stream $.a.b x; region $.c; region-done $.a; -region-replace $.a.b y; region-replace $.a z; stream $.a.b w", "$($.a=z($.a.b=w))($.c)"},
		"errors":           {"error recoverable; stream $ x; error; -region-done $", "$=x"},
		"malformed":        {"-stream a x; -ping; stream $ x", "$=x"},
		"region count":     {"region $.a.b; region $.c; region $.d; region-replace $.a; region $.e; *region $.f; -stream $ x", "$($.a)($.c)($.d)($.e)"},
		"depth":            {"region $.a.b; *region $.c $.a.b", "$($.a($.a.b))"},
		"implied depth":    {"*stream $.a.b.c.d x", "$"},
		"region bytes":     {"stream $.a éé; *stream $.a x", "$($.a=éé)"},
		"document bytes":   {"stream $.a.b 1234; stream $.c 12; region-replace $.a 1234; *stream $.d 1", "$($.a=1234)($.c=12)"},
	} {
		document := htmd.NewDocument(htmd.Limits{Regions: 4, Depth: 2, RegionBytes: 4, DocumentBytes: 6})
		for seq, step := range strings.Split(c.steps, "; ") {
			plain := strings.TrimLeft(step, "-*")
			applied, err := document.Apply(event(seq, plain))
			if ok := plain == step; applied != ok || (err == nil) != ok || (document.Cursor() == int64(seq)) != ok ||
				errors.Is(err, htmd.ErrLimit) != (step[0] == '*') {
				t.Errorf("%s: %q gave %v, %v", name, step, applied, err)
			}
		}
		if got := outline(document.Region(htmd.RootID)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestDefaultLimits(t *testing.T) {
	document := htmd.NewDocument(htmd.Limits{})
	if _, err := document.Apply(event(0, "stream $"+strings.Repeat(".a", 32)+" "+strings.Repeat("x", 1_000_000))); err != nil {
		t.Fatal(err)
	}
	if _, err := document.Apply(event(1, "region $"+strings.Repeat(".a", 33))); !errors.Is(err, htmd.ErrLimit) || !document.Closed() || document.Complete() {
		t.Errorf("got %v", err)
	}
}

func TestAnyReplayGivesTheSameDocument(t *testing.T) {
	for seed := range uint64(300) {
		random := seeded(seed)
		once, replayed := htmd.NewDocument(htmd.Limits{}), htmd.NewDocument(htmd.Limits{})
		var accepted []htmd.Event
		for seq := range 30 {
			next := event(seq*2, pick(random, "stream", "stream", "region", "region-done", "region-replace")+" "+
				pick(random, "$.a", "$.b", "$.a.c", "$.b.d")+" "+pick(random, "", "$.a", "$.b.d"))
			if applied, _ := once.Apply(next); !applied {
				continue
			}
			accepted = append(accepted, next)
			for _, e := range accepted[random.IntN(len(accepted)):] {
				if applied, err := replayed.Apply(e); err != nil || applied != (e.Seq == next.Seq) {
					t.Fatalf("seed %d: %+v gave %v, %v", seed, e, applied, err)
				}
			}
		}
		if a, b := outline(once.Region(htmd.RootID)), outline(replayed.Region(htmd.RootID)); a != b {
			t.Fatalf("seed %d: %s, but replayed %s", seed, a, b)
		}
	}
}

func TestFixturesApplyAndEncodeAsTheyCame(t *testing.T) {
	for _, name := range []string{"01-single-message", "02-ordered-fill", "04-region-replace", "05-nested", "07-choice-selection", "08-resume", "10-all-elements"} {
		source := readFixture(t, name+".jsonl")
		events, err := collect(htmd.Read(strings.NewReader(source), htmd.Auto))
		if err != nil {
			t.Fatal(err)
		}
		document := htmd.NewDocument(htmd.Limits{})
		for _, e := range slices.Concat(events[:4], events[2:], events) {
			if _, err := document.Apply(e); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			// Attributes go out sorted, not in the producer's order.
			if line := string(e.AppendJSON(nil)); e.Attrs == nil && !strings.Contains(source, line+"\n") {
				t.Errorf("%s has no line %s", name, line)
			}
		}
		if !document.Complete() || document.ID() != "doc-"+name[:2] || document.Text() == "" {
			t.Errorf("%s: complete=%v, id %q, text %q", name, document.Complete(), document.ID(), document.Text())
		}
	}
}

package htmd_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"reflect"
	"strings"
	"testing"

	"htmlclay/wire/htmd"
)

// readFixture skips the test where the outside data is not checked out.
func readFixture(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(os.DirFS("../../../shared/fixtures/htmd"), name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("no outside fixtures")
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func collect[T any](values iter.Seq2[T, error]) (all []T, err error) {
	for value, err := range values {
		if err != nil {
			return all, err
		}
		all = append(all, value)
	}
	return all, nil
}

func sequence[T any](values ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, value := range values {
			if !yield(value, nil) {
				return
			}
		}
	}
}

func TestVerdictsAgreeWithTheReference(t *testing.T) {
	var cases []struct {
		Name, JSON string
		Valid      bool
	}
	if err := json.Unmarshal([]byte(readFixture(t, "event-cases.json")), &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		for _, stream := range []string{c.JSON + "\n", "data: " + c.JSON + "\n\n"} {
			events, err := collect(htmd.Read(strings.NewReader(stream), htmd.Auto))
			if (err == nil) != c.Valid || (len(events) == 1) != c.Valid {
				t.Errorf("%s: %q gave %d events and %v, want valid=%v", c.Name, stream, len(events), err, c.Valid)
			}
		}
	}
}

func TestParseNormalises(t *testing.T) {
	for input, want := range map[string]string{
		`{"schemaVersion": "9", "id": "", "seq": 4e1, "type": "doc-open"}`:                         `{"type":"doc-open","seq":40,"id":"","schemaVersion":"9"}`,
		`{"type":"region","seq":-0,"id":"$.a","tag":"","attrs":{"z":"1","__proto__":7,"b":"<&>"}}`: `{"type":"region","seq":0,"id":"$.a","tag":"","attrs":{"b":"<&>","z":"1"}}`,
		`{"type":"region","seq":3.0,"id":"$","tag":"p","attrs":{},"parent":"$.b"}`:                 `{"type":"region","seq":3,"id":"$","tag":"p","parent":"$.b","attrs":{}}`,
		`{"type":"stream","seq":1,"target":"$","chunk":"\u2028\u001b\/\"\\\t\udc00","id":null}`:    "{\"type\":\"stream\",\"seq\":1,\"target\":\"$\",\"chunk\":\"\u2028\\u001b/\\\"\\\\\\t\uFFFD\"}",
		`{"type":"region-done","seq":1,"id":"no","id":"$.yes","more":[{}]}`:                        `{"type":"region-done","seq":1,"id":"$.yes"}`,
		"{\"type\":\"region-replace\",\"seq\":1,\"id\":\"$\",\"body\":\"a\xffb\"}":                 "{\"type\":\"region-replace\",\"seq\":1,\"id\":\"$\",\"body\":\"a\uFFFDb\"}",
		`{"type":"doc-done","s\u0065q":9007199254740991,"id":"d"}`:                                 `{"type":"doc-done","seq":9007199254740991,"id":"d"}`,
		`{"type":"error","seq":1,"region":"$.a","recoverable":true,"message":"m"}`:                 `{"type":"error","seq":1,"message":"m","recoverable":true,"region":"$.a"}`,
	} {
		event, err := htmd.Parse([]byte(input))
		if got := string(event.AppendJSON(nil)); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", input, got, err, want)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for input, want := range map[string]string{
		`{"type":"doc-done","seq":01,"id":"d"}`:                             "not valid JSON",
		`{"type":"doc-done","seq":1,"id":"\x"}`:                             "not valid JSON",
		`7`:                                                                 "expected an object",
		`{"type":"ping","seq":1}`:                                           `unknown type "ping"`,
		`{"type":"doc-done","seq":1,"ID":"d"}`:                              `"id" is missing`,
		`{"type":"doc-done","seq":1,"id":null}`:                             `"id" must be a string`,
		`{"type":"doc-done","seq":true,"id":"d"}`:                           `"seq" must be a number`,
		`{"type":"doc-done","seq":0.5,"id":"d"}`:                            "whole number",
		`{"type":"doc-done","seq":1e999,"id":"d"}`:                          "whole number",
		`{"type":"doc-done","seq":-3,"id":"d"}`:                             "whole number",
		`{"type":"region-done","seq":1,"id":"$a"}`:                          `invalid region id "$a"`,
		`{"type":"region","seq":1,"id":"$","tag":"p","parent":""}`:          `invalid region id ""`,
		`{"type":"region","seq":1,"id":"$","tag":"p","attrs":{"a":null}}`:   "an object of strings",
		`{"type":"region","seq":1,"id":"$","tag":"p","attrs":null}`:         "an object of strings",
		`{"type":"error","seq":1,"message":"m","recoverable":"false"}`:      "true or false",
		`{"type":"stream","seq":1,"target":"$.a..b","chunk":"two periods"}`: "invalid region id",
	} {
		if _, err := htmd.Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
}

func TestEncodingJSONUsesTheStrictRules(t *testing.T) {
	want := []htmd.Event{{Type: htmd.TypeStream, Seq: 2, Target: "$.a", Chunk: "<b>"}}
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got []htmd.Event
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := json.Unmarshal([]byte(`[null]`), &got); !errors.Is(err, htmd.ErrInvalid) {
		t.Errorf("null: got %v", err)
	}
	if _, err := json.Marshal(htmd.Event{Type: htmd.TypeStream}); !errors.Is(err, htmd.ErrInvalid) {
		t.Errorf("no target: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"type":"stream","seq":12,"target":"$.a","chunk":"x\n\u00e9\\"}`)
	f.Add(`{"type": "region", "seq": 1, "id": "$.a", "tag": "p", "parent": "$", "attrs": {"a": "b"}}`)
	f.Add(`{"type":"error","seq":1e2,"message":"m","recoverable":false}`)
	f.Fuzz(func(t *testing.T, input string) {
		event, err := htmd.Parse([]byte(input))
		if errors.Is(err, htmd.ErrSyntax) == json.Valid([]byte(input)) {
			t.Fatalf("encoding/json disagrees with %v", err)
		}
		if err != nil {
			return
		}
		var plain map[string]any
		if json.Unmarshal([]byte(input), &plain) == nil && event.Type == htmd.TypeStream && plain["chunk"] != event.Chunk {
			t.Fatalf("chunk %q, want %q", event.Chunk, plain["chunk"])
		}
		if again, err := htmd.Parse(event.AppendJSON(nil)); err != nil || !reflect.DeepEqual(again, event) {
			t.Fatalf("%+v came back as %+v, %v", event, again, err)
		}
	})
}

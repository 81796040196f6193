package handler_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"htmlclay/wire"
	"htmlclay/wire/handler"
)

// printing is a script that prints a file beside the page. Its request's id names the file.
const printing = `cat "$(dirname "$HTMLCLAY_WIRE_FILE")/$HTMLCLAY_WIRE_ID"`

// print has a printing script run for a request of that type, and gives the frames after the ack.
func (g *rig) print(kind, output string) []wire.Frame {
	g.tb.Helper()
	if err := os.WriteFile(filepath.Join(filepath.Dir(g.client.File()), "out"), []byte(output), 0o600); err != nil {
		g.tb.Fatal(err)
	}
	g.send(wire.Frame{Type: kind, ID: "out"})
	return g.rest()[1:]
}

func TestRecords(t *testing.T) {
	t.Parallel()
	const result = `{"type":"result","value":1}` + "\n"
	bad := func(details string) string {
		return `{"source":"host","code":"helper_bad_output","details":{"field":` + details
	}
	long := func(n int) string { return strings.Repeat("x", n) }
	progress := func(members string) string { return `{"type":"status","text":"","progress":` + members + "}" }
	g := serveScript(t, handler.JSONL, printing)
	for _, c := range [][2]string{
		{`{"type":"result","value":null}`, "done null"},
		{`{"type":"status","text":"half","progress":{"completed":0.5,"total":null,"unit":"x"},"more":1}` + "\r\n" + result, `status half {"progress":{"completed":0.5,"total":null,"unit":"x"}}|done 1`},
		{`{"type":"error","code":"no","message":"Can't","details":[1]}`, `error Can't {"source":"application","code":"no","details":[1]}`},
		{`{"type":"result","value":"` + long(512<<10-28) + `"}` + "\r\n", `done "xxx`},
		{"", `"code":"helper_no_result"`},
		{result + result, `line 2 is invalid: record follows the result or error ` + bad(`"record"`)},
		{"\n" + result, bad(`"line"`)},
		{`{} {}`, bad(`"line"`)},
		{"{\"type\":\"result\",\"value\":\"\xff\"}", bad(`"line"`)},
		{`[]`, bad(`"record"`)},
		{`{"Type":"result","value":1}`, bad(`"type"`)},
		{`{"type":"note"}`, bad(`"type"`)},
		{`{"type":"result"}`, bad(`"value"`)},
		{`{"type":"result","value":1,"value":1}`, bad(`"value","reason":"appears twice"`)},
		{`{"type":"status","text":null}`, bad(`"text"`)},
		{`{"type":"error","code":"","message":"m"}`, bad(`"code"`)},
		{progress(`null`), bad(`"progress"`)},
		{progress(`{}`), bad(`"completed"`)},
		{progress(`{"completed":1e999}`), bad(`"completed"`)},
		{progress(`{"completed":1,"completed":1}`), bad(`"completed"`)},
		{progress(`{"completed":1,"total":-1}`), bad(`"total"`)},
		{progress(`{"completed":1,"unit":"` + long(65) + `"}`), bad(`"unit","limit":64`)},
		{`{"type":"status","text":"` + long(4097) + `"}`, bad(`"text","limit":4096`)},
		{`{"type":"status","text":"","more":"` + long(32<<10) + `"}`, bad(`"record","limit":32768`)},
		{`{"type":"error","code":"` + long(129) + `","message":"m"}`, bad(`"code","limit":128`)},
		{`{"type":"result","value":"` + long(512<<10) + `"}`, bad(`"line","limit":524288`)},
	} {
		var got []string
		for _, frame := range g.print(wire.TypeRequest, c[0]) {
			got = append(got, brief(frame))
		}
		if text := strings.Join(got, "|"); !strings.Contains(text, c[1]) {
			t.Errorf("%.100s gave %.300s, want %s", c[0], text, c[1])
		}
	}
	if got := brief(g.print(wire.TypeDescribe, `{"type":"result","value":"`+long(8<<10)+`"}`)[0]); !strings.Contains(got, wire.CodeResultTooLarge) {
		t.Errorf("a long description gave %.300s", got)
	}
}

func TestWhatAStructuredCommandGets(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.JSONL, `echo "{\"type\":\"result\",\"value\":[$(cat),\"$(pwd -P)\"]}"`)
	g.send(wire.Frame{Type: wire.TypeDescribe, ID: "1", Helper: "sum", Document: "none"})
	file := g.client.File()
	g.expect(`ack {"mode":"jsonl","budgetMs":5000}`,
		`done [{"v":1,"type":"wire/describe","id":"1","from":"page","file":"`+file+`","helper":"sum","document":"none","helperProtocol":1},"`+filepath.Dir(file)+`"]`)
}

func TestStructuredEndings(t *testing.T) {
	t.Parallel()
	const result = `echo '{"type":"result","value":1}';`
	for script, code := range map[string]string{
		result + `exit 1`:              wire.CodeCrashed,
		`echo nonsense; sleep 600`:     wire.CodeBadOutput,
		result + `sleep 600 &`:         wire.CodeBadOutput,
		`# its folder is gone`:         wire.CodeStartFailed,
		`sleep 600 # and is cancelled`: wire.CodeCancelled,
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			g := serveScript(t, handler.JSONL, script)
			if code == wire.CodeStartFailed {
				os.Remove(filepath.Dir(g.client.File()))
			}
			g.request("1")
			g.expect(`ack {"mode":"jsonl","budgetMs":300000}`)
			if code == wire.CodeCancelled {
				g.send(wire.Frame{Type: wire.TypeCancel, ID: "1"})
			}
			if got := brief(g.next()); !strings.Contains(got, `{"source":"host","code":"`+code+`"`) {
				t.Errorf("%s gave %s", script, got)
			}
		})
	}
}

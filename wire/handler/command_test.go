package handler_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"htmlclay/wire"
	"htmlclay/wire/handler"
)

func TestALongReplyArrivesWhole(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.Raw, `echo '{"redpen":1,"reply":"replaced"}'
		for more in false true; do printf '{"redpen":1,"reply":"%s","append":%s}\n' "$(yes '€\n' | head -n 9000 | tr -d '\n')" $more; done`)
	g.request("1")
	var text string
	for _, frame := range g.rest() {
		if reply, _ := frame.Reply(); reply.Append {
			text += reply.Text
		} else if frame.Type == wire.TypeStatus {
			text = reply.Text
		}
	}
	if want := strings.Repeat("€\n", 18_000); text != want {
		t.Errorf("got %d bytes, want %d: %.40q", len(text), len(want), text)
	}
}

func TestRawOutput(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		want   []string
	}{
		"line ends":          {`printf 'a\r\n\n b\rc'`, []string{"status a", "status  b", "status c", "done"}},
		"colours":            {`printf '\033[31mred\033[0m\n\033[2K\n'`, []string{"status red", "done"}},
		"invalid UTF-8":      {`printf 'a\377b\n'`, []string{"status a\uFFFDb", "done"}},
		"a 1 MB line":        {`yes € | head -n 350000 | tr -d '\n'; echo; echo next`, []string{"status " + strings.Repeat("€", 1365), "status next", "done"}},
		"a failure":          {`echo first >&2; printf 'no disk\n \n' >&2; exit 3`, []string{"error exit status 3: no disk"}},
		"a silent failure":   {`exit 3`, []string{"error exit status 3"}},
		"a signal":           {`kill -9 $$`, []string{"error signal: killed"}},
		"closed outputs":     {`exec >&- 2>&-; cat >/dev/null`, []string{"done"}},
		"a background child": {`while sleep 0.01; do echo || exit; done 0<&0 & echo bye`, []string{"status bye", "done"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := serveScript(t, handler.Raw, c.script)
			g.send(wire.Frame{Type: wire.TypeRequest, ID: "1", Payload: wire.JSON(strings.Repeat("unread", 100_000))})
			g.expect("ack")
			g.expect(c.want...)
		})
	}
}

func TestWhatACommandGets(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.Raw, `cat; echo "$HTMLCLAY_WIRE_ID $HTMLCLAY_WIRE_FILE"; pwd -P; printf '\033[1maside\n' >&2`)
	g.send(wire.Frame{Type: wire.TypeRequest, ID: "0123456789", Text: "hi", Payload: []byte(`{"said":"<b>"}`)})
	here, _ := exec.Command("bash", "-c", "pwd -P").Output()
	g.expect("ack",
		`status {"v":1,"type":"wire/request","id":"0123456789","from":"page","file":"`+g.client.File()+`","text":"hi","payload":{"said":"<b>"}}`,
		"status 0123456789 "+g.client.File(), "status "+strings.TrimSpace(string(here)), "done")
	g.log.await("[01234567] aside\n[01234567] done\n")
}

func TestAProgressBarShowsAsItIsDrawn(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.Raw, `printf '10%%\r'; printf '\r20%%'; sleep 600`)
	g.request("1")
	g.expect("ack", "status 10%", "status 20%")
	g.send(wire.Frame{Type: wire.TypeCancel, ID: "1"})
	g.expect("error cancelled")
}

func TestTenThousandLines(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.Raw, `seq 10000`)
	g.request("1")
	g.expect("ack")
	for i := range 10_000 {
		g.expect(fmt.Sprint("status ", i+1))
	}
	g.expect("done")
}

func TestCancelStopsTheWholeTree(t *testing.T) {
	t.Parallel()
	// Each script prints the id of a process that must be gone by the end.
	for name, script := range map[string]string{
		"a grandchild":         `(sh -c 'echo $$; exec sleep 600' & wait) & wait`,
		"its own group":        `set -m; (sh -c 'echo $$; exec sleep 600' &); sleep 600`,
		"a daemon":             `(setsid sh -c 'echo $$; exec sleep 600' &); sleep 600`,
		"one that ignores us":  `sh -c 'trap "" TERM; echo $$; exec sleep 600 >&- 2>&-' & wait`,
		"one that ends slowly": `trap 'sleep 0.3; echo >"$HTMLCLAY_WIRE_FILE"; exit' TERM; echo $$; while :; do sleep 0.05; done`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if runtime.GOOS != "linux" {
				t.Skip("reads /proc")
			}
			g := serveScript(t, handler.Raw, script)
			g.request("1")
			g.expect("ack")
			pid := g.next().Text
			g.send(wire.Frame{Type: wire.TypeCancel, ID: "1"})
			g.expect("error cancelled")
			if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
				t.Errorf("it still runs: %s", stat)
			}
			if _, err := os.Stat(g.client.File()); strings.Contains(script, "HTMLCLAY_WIRE_FILE") && err != nil {
				t.Errorf("it had no time to finish its write: %v", err)
			}
		})
	}
}

func BenchmarkRequest(b *testing.B) {
	for name, script := range map[string]string{"one line": "echo hi", "10000 lines": "seq 10000"} {
		b.Run(name+"/script alone", func(b *testing.B) {
			for b.Loop() {
				if _, err := exec.Command("bash", "-c", script).Output(); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(name+"/send to done", func(b *testing.B) {
			g := serveScript(b, handler.Raw, script)
			for b.Loop() {
				g.request("1")
				g.rest()
			}
		})
	}
}

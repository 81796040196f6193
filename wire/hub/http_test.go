package hub_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/sse"
)

func TestSendErrors(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		for _, c := range []struct {
			media, body  string
			status       int
			reason, code string
		}{
			{"text/plain", `{`, 415, "expected application/json", `,"code":"unsupported-type"`},
			{"application/json", strings.Repeat("x", wire.MaxFrame+1), 413, "wire frame too large", `,"code":"too-large"`},
			{"application/json", "unreadable", 400, "could not read body", ""},
			{"application/ld+json", `{`, 400, "invalid JSON", ""},
			{"application/json", `{"type":"x"}`, 400, "invalid type", ""},
			{"application/json", `{"type":"wire/x"}`, 400, "invalid id", ""},
			{"application/json", `{"type":"wire/x","id":"1","file":"/etc/x"}`, 404, "unknown file", `,"code":"not-found"`},
		} {
			request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(c.body))
			if c.body == "unreadable" {
				request = httptest.NewRequest(http.MethodPost, "/", iotest.ErrReader(errors.New("reset")))
			}
			request.Header.Set("Content-Type", c.media)
			response := httptest.NewRecorder()
			h.ServeSend(response, request, process)
			if want := fmt.Sprintf(`{"ok":false,"error":%q,"msg":%[1]q%s}`+"\n", c.reason, c.code); response.Code != c.status || response.Body.String() != want {
				t.Errorf("%s: got %d %s", c.reason, response.Code, response.Body)
			}
		}
		if receipt := h.SendFromPage(file, []byte(`{"type":"x"}`)); receipt.Status != 400 || receipt.Error != "invalid type" {
			t.Errorf("a page's socket got %+v", receipt)
		}
	})
}

func TestSubscribeRefusals(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		refused := func(s *stream, status int, body string) {
			t.Helper()
			if text := s.text(); s.Code != status || !strings.Contains(text, body) || strings.Contains(s.Header().Get("Content-Type"), "html") {
				t.Errorf("got %d %q, want %d %q", s.Code, text, status, body)
			}
		}
		refused(h.get(h.ServeSubscribe, page, "role=handler&mode=odd"), 403, "Forbidden")
		refused(h.subscribe("role=handler&mode=odd&file=/etc/x"), 400, `"error":"invalid handler mode"`)
		refused(h.subscribe("file=/etc/x"), 404, "Not Found")
		h.attachErr = errors.New("no history")
		refused(h.subscribe("role=handler"), 503, "Service Unavailable")
		h.attachErr = nil

		h.Follow(file, nil, 0)
		for range 8 {
			h.subscribe("")
		}
		refused(h.subscribe(""), 429, "Too Many Requests")
		h.subscribe("role=handler")
		refused(h.subscribe("role=handler&session=new"), 409, "Conflict")
		if receipt := h.send("request 1"); receipt.Delivered != 1 || receipt.Observers != 8 {
			t.Errorf("got %+v", receipt)
		}
		h.Close()
		refused(h.subscribe(""), 503, "Service Unavailable")
		refused(h.subscribe("role=handler"), 503, "Service Unavailable")
	})
}

func TestAPageReachesOnlyItsOwnFile(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		own, other := h.subscribe(""), h.subscribe("file=/home/a/other.htmlclay")
		response := h.post(page, "session=new", `{"v":9,"type":"wire/request","id":"1","from":"process","file":"/home/a/other.htmlclay","document":"none"}`)
		if body := response.Body.String(); body != `{"ok":true,"delivered":0,"observers":1}`+"\n" {
			t.Errorf("got %s", body)
		}
		want := regexp.MustCompile(`^id: \d+\ndata: {"v":1,"type":"wire/request","id":"1","from":"page","file":"` + file + `","document":"none"}\n\n$`)
		if text := own.text(); !want.MatchString(text) {
			t.Errorf("got %q", text)
		}
		other.expect()
		h.expectHooks()
	})
}

func TestOnlyPagesGetACursorAndAllGetKeepalives(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		tab, program := h.get(h.ServeSubscribe, page, "lastEventId=42"), h.subscribe("")
		time.Sleep(sse.KeepaliveEvery)
		expect(t, []string{tab.text(), program.text()}, "event: cursor\nid: 42\ndata: {\"seq\":42}\n\n: keepalive\n\n", ": keepalive\n\n")
	})
}

func TestResumingReplaysOutcomesAndAnswers(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		h.subscribe("role=handler")
		h.send("request early", "done early")
		resume := "lastEventId=" + h.subscribe("").Header().Get(wire.CursorHeader)
		h.send("request 1", "status 1 working", `status 1 {"redpen":1,"reply":"hi"}`, "error 1 first")
		h.refusal("done 1")
		h.subscribe("").expect()
		h.subscribe(resume).expect(`status 1 {"redpen":1,"reply":"hi"}`, "error 1 first")

		for i := range 40 {
			h.send(fmt.Sprint("done many", i))
		}
		if frames := h.subscribe(resume).frames(); len(frames) != 32 || frames[0] != "done many8" {
			t.Errorf("got %q", frames)
		}
		time.Sleep(24*time.Hour + time.Second)
		h.subscribe(resume).expect()
	})
}

func TestRetainedOutcomesAreBoundedAcrossFiles(t *testing.T) {
	run(t, func(_ *testing.T, h *host) {
		for i := range 10 {
			h.post(process, "", fmt.Sprintf(`{"type":"wire/done","id":"1","file":"/home/%d","payload":"%s"}`, i, strings.Repeat("x", 10_000)))
		}
		h.subscribe("lastEventId=0&file=/home/1").expect()
		h.subscribe("lastEventId=0&file=/home/2").expect("done 1")
	})
}

func TestAStalledObserverIsDroppedAndSlowsNobody(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		stalled, healthy := h.subscribe(""), h.Follow(file, nil, 0)
		stalled.stall = make(chan struct{})
		large := []byte(`{"type":"wire/x","id":"1","payload":"` + strings.Repeat("x", 10_000) + `"}`)
		for range 45 {
			h.SendFromPage(file, large)
			frames, _ := queued(healthy)
			expect(t, frames, "x 1")
		}
		if receipt := h.send("x 2"); receipt.Observers != 0 {
			t.Errorf("got %+v", receipt)
		}
		close(stalled.stall)
		if synctest.Wait(); !stalled.ended {
			t.Error("the stalled stream goes on")
		}
	})
}

func TestAnswerRoute(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		const event = `{"type":"stream","seq":0,"target":"$.a","chunk":"<hi>"}`
		h.subscribe("role=handler")
		h.send("request 1", "request 2")
		live, cut := h.get(h.ServeAnswer, page, "id=1"), h.get(h.ServeAnswer, page, "id=2")
		h.SendFromPage(file, []byte(`{"type":"wire/htmd","id":"1","payload":[`+event+`]}`))
		expect(t, []string{live.text(), live.Header().Get("Content-Type")}, "data: "+event+"\n\n", "text/event-stream; charset=utf-8")

		h.send("error 1 broke")
		finished := h.get(h.ServeAnswer, process, "id=1&format=jsonl")
		expect(t, []string{finished.text()}, event+"\n"+`{"type":"error","seq":1,"message":"broke","recoverable":false}`+"\n")
		for query, status := range map[string]int{"id=3": 404, "id=1&file=/etc/x": 404, "": 400, "id=1&format=xml": 400} {
			if s := h.get(h.ServeAnswer, process, query); s.Code != status {
				t.Errorf("%s got %d", query, s.Code)
			}
		}
		h.Close()
		if synctest.Wait(); !live.ended || live.aborted || !finished.ended || !cut.aborted {
			t.Error("only the answer that is cut off should be broken off")
		}
	})
}

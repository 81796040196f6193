package hub_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/hub"
)

const wentAway = "the handler went away before it finished"

func TestARequestFromStartToEnd(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler, tab := h.subscribe("role=handler&command=bash+robot.sh"), h.get(h.ServeSubscribe, page, "")
		h.send("request 1 shorten it", "ack 1", "status 1 reading", `status 1 {"redpen":1}`, "request 1 again")
		h.expectHooks("began 1 true")
		status := h.Status(file)
		want := hub.Request{File: file, ID: "1", Text: "shorten it", Command: "bash robot.sh", Status: "reading", Started: time.Now(), Edits: true}
		if status.Handler.Command != want.Command || len(status.Requests) != 1 || status.Requests[0] != want {
			t.Errorf("got %+v", status)
		}

		h.send("error 1 no luck")
		const late = "request_ended: the request has already ended: it failed: no luck"
		expect(t, []string{h.refusal("status 1 late"), h.refusal("done 1")}, late, late)
		h.expectHooks("ending 1 true")
		frames := []string{"request 1 shorten it", "ack 1", "status 1 reading", `status 1 {"redpen":1}`, "request 1 again", "error 1 no luck"}
		handler.expect(frames...)
		tab.expect(append([]string{"cursor"}, frames...)...)
		if status := h.Status(file); len(status.Requests) != 0 || *status.Failure != (hub.Failure{ID: "1", Text: "shorten it", Error: "no luck"}) {
			t.Errorf("got %+v", status)
		}

		h.SendFromPage(file, []byte(`{"type":"wire/request","id":"1","document":"none"}`))
		h.expectHooks("began 1 false")
		if h.Status(file).Failure != nil {
			t.Error("the failure outlived the next request's start")
		}
	})
}

func TestHooksComeBeforeTheirFrames(t *testing.T) {
	run(t, func(_ *testing.T, h *host) {
		proceed := make(chan struct{})
		h.Hub = hub.New(hub.Hooks{Began: func(hub.Request) { <-proceed }, Ending: func(hub.Request, wire.Frame) { <-proceed }})
		defer h.Close()
		handler := h.subscribe("role=handler")
		go h.send("request 1")
		handler.expect()
		h.Cancel(file, "1")
		proceed <- struct{}{}
		handler.expect("request 1", "cancel 1")
		go h.send("error 1 cancelled")
		handler.expect()
		proceed <- struct{}{}
		handler.expect("error 1 cancelled")
	})
}

func TestAHelperRequestNeedsAStructuredHandler(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		request := []byte(`{"type":"wire/request","id":"1","helper":"sum"}`)
		raw, observer := h.subscribe("role=handler"), h.subscribe("")
		if receipt := h.SendFromPage(file, request); receipt.Status != 200 || receipt.Delivered != 0 || receipt.Refused.Code != wire.CodeUnsupported {
			t.Errorf("got %+v", receipt)
		}
		raw.expect()
		if text := observer.text(); !strings.Contains(text, `"payload":{"source":"host","code":"helper_protocol_unsupported"}`) {
			t.Errorf("got %q", text)
		}
		raw.close()
		h.Close()
		h.Hub = hub.New(hub.Hooks{})
		defer h.Close()
		structured := h.subscribe("role=handler&mode=jsonl")
		h.SendFromPage(file, request)
		if text := structured.text(); !strings.Contains(text, `"helper":"sum"`) {
			t.Errorf("got %q", text)
		}
	})
}

func TestNoRequestStaysOpenForEver(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler := h.subscribe("role=handler")
		h.send("request silent", "request talks", "request budget", "request cancelled", "cancel cancelled")
		h.SendFromPage(file, []byte(`{"type":"wire/ack","id":"budget","payload":{"mode":"jsonl","budgetMs":300000}}`))
		handler.frames()
		time.Sleep(wire.CancelGrace)
		handler.expect()
		time.Sleep(wire.CancelGrace)
		handler.expect("error cancelled cancelled")
		if h.Status(file).Failure != nil || h.Cancel(file, "cancelled") {
			t.Error("a cancelled request counts as failed or open")
		}
		time.Sleep(100 * time.Second)
		h.send("status talks still here")
		time.Sleep(30 * time.Second)
		handler.expect("status talks still here", "error silent the handler stopped responding")
		time.Sleep(2 * time.Minute)
		handler.expect("error talks the handler stopped responding")
		time.Sleep(time.Minute)
		handler.expect("error budget the handler stopped responding")
	})
}

func TestAHandlerThatVanishes(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler, observer := h.subscribe("role=handler&session=new"), h.subscribe("")
		h.send("request 1")
		handler.close()
		began := time.Now()
		if receipt := h.send("request 2"); receipt.Delivered != 0 || time.Since(began) > 3*time.Second {
			t.Errorf("got %+v after %v", receipt, time.Since(began))
		}
		if frames := observer.frames(); !strings.Contains(strings.Join(frames, "\n"), "error 1 "+wentAway) {
			t.Errorf("got %q", frames)
		}
		h.expectHooks("began 1 true", "ending 1 true")
	})
}

func TestANewHandlerTakesOverAtOnce(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		first := h.subscribe("role=handler&session=new")
		h.send("request 1")
		first.close()
		h.subscribe("role=handler&session=new").expect("error 1 " + wentAway)
		if response := h.post(process, "session="+first.session(), "{}"); response.Code != 409 {
			t.Errorf("the old session got %d", response.Code)
		}
	})
}

func TestABriefBreakLosesNothing(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler, observer := h.subscribe("role=handler&session=new"), h.subscribe("")
		h.send("request unread")
		h.batch(handler, item(1, "ack unread"))
		handler.close()
		go func() {
			if receipt := h.send("request gap"); receipt.Delivered != 1 {
				t.Errorf("got %+v", receipt)
			}
		}()
		time.Sleep(time.Second)
		h.Cancel(file, "unread")
		back := h.subscribe("role=handler&session=" + handler.session() + "&lastEventId=" + handler.Header().Get(wire.CursorHeader))
		h.batch(back, item(1, "ack unread"), item(2, "status unread once"), item(3, "error unread cancelled"))
		time.Sleep(time.Minute)
		back.expect("request unread", "cancel unread", "request gap")
		observer.expect("request unread", "ack unread", "cancel unread", "request gap", "status unread once", "error unread cancelled")
	})
}

func TestFollowReplaysWhatAPageMissed(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		time.Sleep(time.Minute)
		h.subscribe("role=handler")
		before := h.Follow(file, nil, 0)
		h.send("request 1", "status 1 a")
		_, last := queued(before)
		before.Close()
		h.send("request other", "status 1 b", "done 1")

		reloaded, reconnected := h.Follow(file, []string{"1"}, 0), h.Follow(file, []string{"1", "lost"}, last)
		h.send("done other")
		frames, _ := queued(reloaded)
		expect(t, frames, "request 1", "status 1 a", "status 1 b", "done 1", "done other")
		frames, _ = queued(reconnected)
		expect(t, frames, "status 1 b", "done 1", "error lost htmlclay no longer knows how this request ended", "done other")
	})
}

const (
	awaited = "status 1 htmlclay was restarted, and waits for the handler to come back"
	isBack  = "status 1 The handler is back"
)

func TestARestoredRequestOfThisProcessEndsAtOnce(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		h.Restore(hub.Request{File: file, ID: "1", Edits: true, InProcess: true})
		time.Sleep(time.Millisecond)
		frames, _ := queued(h.Follow(file, []string{"1"}, 0))
		expect(t, frames, "error 1 htmlclay was restarted, which ended this request")
	})
}

func TestRestoredRequests(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		h.Restore(hub.Request{File: file, ID: "1", Edits: true})
		h.Restore(hub.Request{File: file, ID: "orphan"})
		lastSeen := wire.NextSeq() + 10_000 // a burst had outrun the clock
		tab, reloaded := h.Follow(file, []string{"1", "orphan"}, lastSeen), h.Follow(file, []string{"1"}, 0)
		seen, unseen := item(1, "status 1 seen"), item(2, "status 1 unseen")
		seen.Seen, unseen.Seen = lastSeen, lastSeen+1
		handler := h.subscribe("role=handler&session=old")
		h.batch(handler, seen, unseen)
		time.Sleep(20 * time.Second)
		h.batch(handler, item(3, "done 1"))

		const orphaned = "error orphan htmlclay was restarted, and the handler did not come back"
		frames, last := queued(tab)
		if expect(t, frames, isBack, "status 1 unseen", orphaned, "done 1"); last <= lastSeen {
			t.Errorf("numbers fell from %d to %d", lastSeen, last)
		}
		frames, _ = queued(reloaded)
		expect(t, frames, awaited, isBack, "status 1 seen", "status 1 unseen", orphaned, "done 1")
		h.expectHooks("ending orphan false", "ending 1 true")
	})
}

func TestRequestsThatWereNotRestoredAreReopened(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		early := h.Follow(file, []string{"1"}, 1)
		handler := h.subscribe("role=handler&session=old")
		h.batch(handler, item(1, "status 1 a"), item(1, "status 2 b"))
		time.Sleep(time.Minute)
		late := h.Follow(file, []string{"2"}, 1)
		h.batch(handler, item(2, "done 1"))
		frames, _ := queued(early)
		expect(t, frames, awaited, isBack, "status 1 a", "status 2 b", "done 1")
		frames, _ = queued(late)
		expect(t, frames, "status 2 b", "done 1")
	})
}

func TestDetachWaitsForTheHandlerToStop(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler, observer := h.subscribe("role=handler&session=new"), h.subscribe("")
		h.send("request 1")
		if !h.Detach(file) || h.Detach(file) || h.Status(file).Handler != nil {
			t.Error("the handler wasn't detached exactly once")
		}
		handler.expect("request 1", "cancel 1", "dismissed")
		time.Sleep(wire.CancelGrace)
		h.expectHooks("began 1 true")
		h.batch(handler, item(1, "error 1 cancelled"))
		h.expectHooks("ending 1 true")
		observer.expect("request 1", "cancel 1", "error 1 cancelled")
	})
}

func TestADismissedHandlerThatHangsUpHasStopped(t *testing.T) {
	run(t, func(_ *testing.T, h *host) {
		handler := h.subscribe("role=handler&session=new")
		h.send("request 1")
		h.CloseFile(file)
		h.expectHooks("began 1 true")
		handler.close()
		h.expectHooks("ending 1 true")
	})
}

func TestCloseFileEndsItsStreamsAndRequests(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler, observer, tab := h.subscribe("role=handler"), h.subscribe(""), h.Follow(file, nil, 0)
		h.CloseFile(file)
		handler.expect("dismissed")
		observer.expect("dismissed")
		if _, err := tab.Next(t.Context()); err == nil || !handler.ended || !observer.ended {
			t.Error("a stream goes on")
		}
		h.Restore(hub.Request{File: file, ID: "1"})
		h.CloseFile(file)
		time.Sleep(10 * time.Second)
		h.expectHooks("ending 1 false")
	})
}

func TestCloseFailsNoRequest(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		handler := h.subscribe("role=handler&session=new")
		h.send("request 1")
		h.Close()
		time.Sleep(time.Hour)
		handler.expect("request 1")
		h.expectHooks("began 1 true")
		if synctest.Wait(); !handler.ended {
			t.Error("the stream goes on")
		}
	})
}

func TestAnEndlessAnswerFailsItsRequest(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		h.Restore(hub.Request{File: file, ID: "1"})
		for range 34 {
			h.SendFromPage(file, []byte(`{"type":"wire/htmd","id":"1","payload":"`+strings.Repeat("x", 10_000)+`"}`))
		}
		synctest.Wait()
		if failure := h.Status(file).Failure; failure == nil || failure.Error != "the answer is larger than 32 MiB" {
			t.Errorf("got %+v", failure)
		}
	})
}

func TestLongAnswersShareOneBound(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		for id, frames := range []int{20, 30, 20} {
			h.Restore(hub.Request{File: file, ID: fmt.Sprint(id)})
			for range frames {
				h.SendFromPage(file, fmt.Appendf(nil, `{"type":"wire/htmd","id":"%d","payload":"%010000d"}`, id, 0))
			}
		}
		synctest.Wait()
		if status := h.Status(file); len(status.Requests) != 2 || status.Failure == nil || status.Failure.ID != "1" {
			t.Errorf("got %+v", status)
		}
	})
}

func TestATabWakesOnlyForItsOwnHandler(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		tab := h.Follow(file, nil, 0)
		wakes := func(event string, want bool, happen func()) {
			t.Helper()
			changed := tab.HandlerChanged()
			happen()
			woke := false
			select {
			case <-changed:
				woke = true
			default:
			}
			if woke != want {
				t.Errorf("%s: woke is %v", event, woke)
			}
		}
		var handler *stream
		wakes("another file's handler", false, func() { h.subscribe("role=handler&file=/home/a/other.htmlclay") })
		wakes("attach", true, func() { handler = h.subscribe("role=handler") })
		wakes("a request", false, func() { h.send("request 1", "status 1 working", "done 1") })
		wakes("a broken stream", true, func() { handler.close() })
		wakes("its return", true, func() { h.subscribe("role=handler") })
		wakes("detach", true, func() { h.Detach(file) })
	})
}

func TestALateAnswerIsRefused(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		const gaveUp = "was cancelled, or the page gave up waiting"
		const ended = "request_ended: the request has already ended: it " + gaveUp
		h.subscribe("role=handler")
		h.send("request 1", "cancel 1")
		tab := h.Follow(file, nil, 0)
		expect(t, []string{h.refusal("ack 1")}, "helper_cancelled: the request "+gaveUp)
		h.send("status 1 cleaning up")
		for _, wait := range []time.Duration{10 * time.Second, 48 * time.Hour} {
			time.Sleep(wait)
			expect(t, []string{h.refusal("ack 1"), h.refusal("status 1 busy"), h.refusal("done 1")}, ended, ended, ended)
		}
		h.send("cancel 1", "status never-asked hello", "request 1 anew", "ack 1")
		expectQueued(t, tab, "status 1 cleaning up", "error 1 cancelled", "cancel 1", "status never-asked hello", "request 1 anew", "ack 1")
	})
}

func TestAFloodOfStatusLinesIsThinned(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		responder, tab := h.attach(file), h.Follow(file, nil, 0)
		h.send("request 1")
		count := 0
		say := func(lines int) (heard []string) {
			for range lines {
				count++
				h.reply(responder, fmt.Sprint("status 1 ", count))
				if count%1000 == 0 || lines < 1000 {
					frames, _ := queued(tab)
					heard = append(heard, frames...)
				}
			}
			return heard
		}
		if heard := say(11_000); len(heard) < 10_000 || len(heard) > 10_500 {
			t.Errorf("%d lines went out", len(heard))
		}
		time.Sleep(time.Second)
		expectQueued(t, tab, "status 1 11000")
		expect(t, say(3))
		const old, fresh, more = `status 1 {"redpen":1,"reply":"old"}`, `status 1 {"redpen":1,"reply":"new"}`, `status 1 {"redpen":1,"append":true}`
		h.reply(responder, old, fresh, more, more, "status 1 dropped", "status 1 last", "done 1")
		expectQueued(t, tab, "status 1 11003", fresh, more, more, "status 1 last", "done 1")
		replayed, _ := queued(h.Follow(file, []string{"1"}, 0))
		if !slices.Contains(replayed, fresh) {
			t.Error("a reply that had to wait was not kept")
		}
	})
}

func TestOutcomesOutliveTheProgressThatCrowdsThem(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		responder := h.attach(file)
		for _, id := range []string{"1", "2"} {
			h.send("request " + id)
			for range 2000 {
				h.reply(responder, "status "+id+" busy")
			}
			h.reply(responder, "done "+id)
		}
		expectQueued(t, h.Follow(file, []string{"1"}, 1), "done 1")
	})
}

func TestAPageThatReturnsHoursLaterGetsItsAnswer(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		const reply = `status 1 {"redpen":1,"reply":"Moved it."}`
		responder := h.attach(file)
		h.send("request 1")
		h.reply(responder, reply, "done 1")
		time.Sleep(23 * time.Hour)
		expectQueued(t, h.Follow(file, []string{"1"}, 0), "request 1", reply, "done 1")
	})
}

func TestARequestThatWasForgottenIsNotBlamedOnARestart(t *testing.T) {
	run(t, func(t *testing.T, h *host) {
		h.attach(file)
		for i := range 33 {
			h.send(fmt.Sprint("request ", i), fmt.Sprint("done ", i))
		}
		expectQueued(t, h.Follow(file, []string{"0"}, 1), "error 0 htmlclay no longer knows how this request ended")
	})
}

func TestAPanicInAHookCostsOneRequest(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	run(t, func(t *testing.T, h *host) {
		const broke = " htmlclay had an internal error; its log has the details"
		panicIf := func(doomed bool) {
			if doomed {
				panic("out of cheese")
			}
		}
		h.Hub = hub.New(hub.Hooks{
			Attaching: func(path string) error { panicIf(path != file); return nil },
			Began:     func(r hub.Request) { panicIf(r.Text == "began") },
			Ending:    func(r hub.Request, _ wire.Frame) { panicIf(r.Text == "ending") },
			Changed:   func() { panicIf(true) },
		})
		defer h.Close()
		if _, err := h.Attach(hub.Handler{Path: "/home"}); err == nil {
			t.Error("a responder was attached although its hook broke")
		}
		responder, tab := h.attach(file), h.Follow(file, nil, 0)
		h.send("request 1 began", "request 2 ending", "done 2", "request silent ending")
		time.Sleep(3 * time.Minute)
		h.send("request 3")
		h.reply(responder, "done 3")
		expectQueued(t, tab, "error 1"+broke, "request 2 ending", "error 2"+broke, "request silent ending", "error silent"+broke, "request 3", "done 3")
		if open := h.Status(file).Requests; len(open) != 0 {
			t.Errorf("still open: %+v", open)
		}
	})
	if !strings.Contains(logged.String(), "out of cheese") {
		t.Error("the cause was not logged")
	}
}

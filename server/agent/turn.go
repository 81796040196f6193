package agent

import (
	"context"
	"slices"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/handler"
)

// turn passes what the agent does for one request on to the page. A nil turn, which is what an agent
// finds between requests, drops everything and allows nothing.
type turn struct {
	ctx          context.Context
	cancel       context.CancelCauseFunc
	conversation *conversation
	request      *handler.Request
	silence      *time.Timer

	// asking has the person see one question at a time.
	asking  sync.Mutex
	granted []need

	mu     sync.Mutex
	ended  bool
	status string
	// spoke is set once there are words, and paused when a step has come after them.
	spoke, paused bool
	// isAsking keeps the agent's other steps from hiding a question.
	isAsking bool
}

func (t *turn) end() {
	t.cancel(nil)
	t.conversation.current.Store(nil)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.silence.Stop()
	t.ended = true
}

// tell runs a report for as long as the request takes any. It counts as a sign of life.
func (t *turn) tell(report func()) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ended {
		t.silence.Reset(silenceLimit)
		report()
	}
}

// say adds Markdown to the answer.
func (t *turn) say(text string) {
	t.tell(func() {
		if text == "" {
			return
		}
		if t.spoke && t.paused {
			text = "\n\n" + text
		}
		t.spoke, t.paused = true, false
		t.show("Answering")
		if err := t.request.Say(text); err != nil {
			t.cancel(err)
		}
	})
}

// step shows what the agent is doing.
func (t *turn) step(status string) {
	t.tell(func() {
		t.paused = true
		t.show(status)
	})
}

func (t *turn) show(status string) {
	if status != t.status && !t.isAsking {
		t.request.Status(status)
	}
	t.status = status
}

// permit decides whether the agent may do something, and asks the person unless its rights cover it.
func (t *turn) permit(n need) bool {
	if t == nil || t.ctx.Err() != nil {
		return false
	}
	rights := t.conversation.rights
	if rights.cover(n) {
		rights.noteCreated(n)
		t.step(n.doing())
		return true
	}
	t.asking.Lock()
	defer t.asking.Unlock()
	// A yes for a file lasts for the request. One for a command is for that once.
	allowed := slices.ContainsFunc(t.granted, n.sameFiles) || t.ask(n)
	if allowed {
		t.granted = append(t.granted, n)
		t.step(n.doing())
	} else {
		t.step("Thinking")
	}
	return allowed
}

func (t *turn) ask(n need) bool {
	agents, page := t.conversation.agents, t.request.File
	q := agents.questions.add(page, t.conversation.folder.kind.title, n)
	defer agents.questions.remove(q)
	t.tell(func() {
		t.isAsking = true
		payload := map[string]any{"question": map[string]string{"id": q.ID, "url": agents.AnswerURL(page) + "&question"}}
		t.request.StatusWith(q.Text+": "+q.Detail, wire.JSON(payload))
	})
	defer t.tell(func() { t.isAsking, t.status = false, "" })
	select {
	case yes := <-q.answer:
		return yes
	case <-t.ctx.Done():
		return false
	}
}

package document_test

import (
	"crypto/rand"
	"strings"

	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/merge/align"
)

// page is a tab of our runtime. It follows the rules of assets/runtime/sync.ts, and its messages
// wait in two queues until they are delivered.
type page struct {
	// dom is what the person sees, and mirror what the app has been sent.
	dom, mirror string
	joining     document.Joining
	intent      document.Intent

	// appIsDead reports a crash, after which nothing is sent.
	appIsDead func() bool

	owner    *document.Document
	tab      *document.Tab
	messages int
	outbox   []func() error
	inbox    []incoming
	last     document.Update
}

type incoming struct {
	*document.Update
	// target stands in for the update's ops, which package merge tests.
	target string
}

func newPage(served document.State, intent document.Intent) *page {
	text := string(served.Text)
	return &page{appIsDead: func() bool { return false }, dom: text, mirror: text, intent: intent, joining: document.Joining{Tab: rand.Text(), Base: history.Etag(served.Raw), Live: true}}
}

func (p *page) connect(owner *document.Document) (err error) {
	p.joining.DOM = []byte(p.mirror)
	p.owner, p.messages = owner, 1
	if p.tab, err = owner.Join(p.joining); err != nil {
		p.tab = nil
		return err
	}
	p.edit(p.dom)
	return nil
}

// disconnect loses whatever is on its way.
func (p *page) disconnect() { p.tab, p.outbox, p.inbox = nil, nil, nil }

func splices(from, to string) []document.Splice {
	head, tail := align.Ends([]byte(from), []byte(to))
	return []document.Splice{{From: head, To: len(from) - tail, Text: to[head : len(to)-tail]}}
}

func (p *page) edit(dom string) {
	if p.dom = dom; p.tab == nil || dom == p.mirror {
		return
	}
	changes, tab := splices(p.mirror, dom), p.tab
	p.outbox = append(p.outbox, func() error { return tab.Edit(changes, p.intent) })
	p.joining.Intent, p.joining.Ahead = p.intent, true
	p.mirror = dom
	p.messages++
}

// send delivers the page's next message.
func (p *page) send() error {
	if len(p.outbox) == 0 {
		return nil
	}
	message := p.outbox[0]
	p.outbox = p.outbox[1:]
	return message()
}

// fetch puts the app's next update on its way.
func (p *page) fetch() error {
	update, _, err := p.tab.Next()
	if update != nil && !p.appIsDead() {
		target, _ := p.owner.Peek()
		p.inbox = append(p.inbox, incoming{update, target})
	}
	return err
}

// receive delivers the app's next update.
func (p *page) receive() {
	if len(p.inbox) == 0 {
		return
	}
	update := p.inbox[0]
	if p.inbox = p.inbox[1:]; update.At != p.messages {
		return
	}
	if len(update.Ops) > 0 {
		changes, tab := splices(p.dom, update.target), p.tab
		p.outbox = append(p.outbox, func() error { return tab.Applied(changes, false) })
		p.dom, p.mirror = update.target, update.target
		p.messages++
	}
	if p.last = *update.Update; update.Base != "" {
		j := &p.joining
		j.Base, j.Intent, j.Run, j.Revision, j.Ahead = update.Base, update.Intent, update.Run, update.Revision, false
	}
}

// catchUp delivers everything in both directions.
func (p *page) catchUp() error {
	for {
		for len(p.outbox) > 0 {
			if err := p.send(); err != nil {
				return err
			}
		}
		if err := p.fetch(); err != nil || len(p.inbox) == 0 {
			return err
		}
		for len(p.inbox) > 0 {
			p.receive()
		}
	}
}

const pageHead, pageTail = "<!DOCTYPE html>\n<html><head><title>T</title></head><body><main>\n", "</main></body></html>"

func pageOf(paragraphs ...string) string {
	var body strings.Builder
	for _, p := range paragraphs {
		body.WriteString("<p>" + p + "</p>\n")
	}
	return pageHead + body.String() + pageTail
}

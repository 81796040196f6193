package agent

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Question waits for the person's yes or no.
type Question struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// Text is ours, as in "Codex wants to run a command". Detail is the agent's: the whole command, address or path.
	Text   string `json:"text"`
	Detail string `json:"detail"`

	answer chan bool
}

type questions struct {
	changed func()
	mu      sync.Mutex
	open    []*Question
}

// Questions lists those about a file.
func (a *Agents) Questions(file string) (about []Question) {
	a.questions.mu.Lock()
	defer a.questions.mu.Unlock()
	for _, q := range a.questions.open {
		if q.File == file {
			about = append(about, *q)
		}
	}
	return about
}

// Answer ends a question. A yes must come from where no page's script reaches.
func (a *Agents) Answer(id string, yes bool) (Question, error) {
	qs := &a.questions
	defer qs.changed()
	qs.mu.Lock()
	defer qs.mu.Unlock()
	i := slices.IndexFunc(qs.open, func(q *Question) bool { return q.ID == id })
	if i < 0 {
		return Question{}, errors.New("no such question is waiting; `htmlclay status` lists those that are")
	}
	q := qs.open[i]
	qs.open = slices.Delete(qs.open, i, i+1)
	q.answer <- yes
	return *q, nil
}

func (qs *questions) add(file, agent string, n need) *Question {
	q := &Question{
		ID:     strings.ToLower(rand.Text()[:8]),
		File:   file,
		Text:   agent + " wants to " + n.wish(),
		Detail: visible(n.subject()),
		answer: make(chan bool, 1),
	}
	defer qs.changed()
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.open = append(qs.open, q)
	return q
}

func (qs *questions) remove(q *Question) {
	defer qs.changed()
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.open = slices.DeleteFunc(qs.open, func(other *Question) bool { return other == q })
}

// visible spells out the characters with which a command could hide or reorder a part of itself.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, `\u%04x`, r)
		}
	}
	return shown.String()
}

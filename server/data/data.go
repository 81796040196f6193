// Package data reads a page as JSON and writes JSON back into it, by rules that map keys to selectors.
// docs/data.md describes the rules. A write changes only the bytes that hold changed data.
package data

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// MaxBody is the largest write in bytes.
const MaxBody = 1 << 20

// Kind names what went wrong, in the words that callers see.
type Kind string

// The kinds of Error.
const (
	BadRules    Kind = "Invalid extraction rules"
	BadSelector Kind = "Invalid CSS selector"
	NoRules     Kind = "No api rules tag"
	BadVersion  Kind = "Unsupported rules version"
	TooDeep     Kind = "Rules too deep"
	TooMuch     Kind = "Too much data"
	BadBody     Kind = "Invalid JSON body"
	// Rejected data doesn't fit the rules or the page. Refused data would be more than content.
	Rejected Kind = "Write rejected"
	Refused  Kind = "Write refused"
)

// Error is a fault in the rules or the data.
type Error struct {
	Kind    Kind      `json:"error"`
	Message string    `json:"message"`
	Details []Problem `json:"details,omitempty"`
}

func (e *Error) Error() string { return e.Message }

func errorOf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Problem is one value that can't be written.
type Problem struct {
	// Path is as in items[2].title.
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Read returns a page's data as JSON. The page is UTF-8, and must not be modified later. With no rules, those of its tag count.
func Read(text []byte, rules string) ([]byte, error) {
	p, r, err := prepare(text, rules)
	if err != nil {
		return nil, err
	}
	defer p.keep()
	data := p.appendValue(nil, r, p.root)
	return data, p.exhausted()
}

// Write returns the page with the data of a JSON body in it. If that changes nothing, it is text itself.
func Write(text []byte, rules string, body []byte) ([]byte, error) {
	wanted, err := decodeBody(body)
	if err != nil {
		return nil, err
	}
	p, r, err := prepare(text, rules)
	if err != nil {
		return nil, err
	}
	defer p.keep()
	w := newWriter(&writing{page: p})
	w.write(r, p.root, wanted, "")
	return w.finish()
}

func prepare(text []byte, rules string) (*page, *rule, error) {
	p, err := takePage(text)
	if err != nil {
		return nil, nil, err
	}
	if rules == "" {
		if rules, err = p.ownRules(); err != nil {
			return nil, nil, err
		}
	}
	written, err := parseRules(rules)
	if err != nil {
		return nil, nil, err
	}
	r, err := p.compile(written, nil)
	return p, r, err
}

func (p *page) ownRules() (string, error) {
	for _, tag := range p.rulesTags {
		if names, _ := attribute(tag, "data-rules-name"); !slices.Contains(strings.Fields(names), "api") {
			continue
		}
		if version, _ := attribute(tag, "data-rules-version"); version != "1" {
			return "", errorOf(BadVersion, `the rules tag has data-rules-version=%q; only "1" is known`, version)
		}
		return textOf(tag), nil
	}
	return "", errorOf(NoRules, `the page has no <script type="application/json" data-rules-name="api" data-rules-version="1">; add one, or give rules such as {title:"h1"}`)
}

func isRulesTag(n *html.Node) bool { return n.Data == "script" && has(n, "data-rules-name") }

func isSeed(n *html.Node) bool { return has(n, "cms-template") }

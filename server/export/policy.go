package export

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"hash"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/markup"
	"htmlclay/server/scan"
)

// rehash notes that an inline script or style has changed, for a policy that allows it by its hash.
func (p *page) rehash(before, after []byte) {
	for _, hasher := range []hash.Hash{sha256.New(), sha512.New384(), sha512.New()} {
		for _, text := range [][]byte{before, after} {
			hasher.Reset()
			hasher.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
			p.rehashed = append(p.rehashed, base64.StdEncoding.EncodeToString(hasher.Sum(nil)))
		}
	}
}

// ownFiles matches the sources of a policy that let a page load its own files.
var ownFiles = lazy.Regexp(`(?i)'self'|\s\*(\s|$)`)

// withPolicy has a page's Content-Security-Policy allow what it allowed before, in its new form.
func (p *page) withPolicy(text []byte) []byte {
	if !markup.HasPolicy(text) {
		return text
	}
	var edits markup.Edits
	for t := range markup.Tags(text) {
		if t.Kind != scan.StartTag || t.Name != "meta" {
			continue
		}
		el := element{Tag: t, text: text, values: t.Values(text), edits: &edits}
		if !strings.EqualFold(el.values["http-equiv"], "content-security-policy") {
			continue
		}
		el.change("content", func(policy string) string {
			directives := strings.Split(strings.NewReplacer(p.rehashed...).Replace(policy), ";")
			for i, directive := range directives {
				if strings.Contains(directive, "-src") && ownFiles().MatchString(directive) {
					directives[i] += " data:"
				}
			}
			return strings.Join(directives, ";")
		})
	}
	return edits.Apply(text)
}

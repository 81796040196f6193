package export

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"htmlclay/server/lazy"
)

// markdown is what a text names if it is read as Markdown.
type markdown struct {
	images, links []string
	// rest is the text without its code samples.
	rest string
}

var (
	markdownParser = sync.OnceValue(goldmark.DefaultParser)
	definition     = lazy.Regexp(`(?m)^ {0,3}\[[^\]\n]+\]:.*\n?`)
)

// parseMarkdown takes an indented block for a sample only if indents is set, since HTML is indented too.
func parseMarkdown(source string, indents bool) markdown {
	var found markdown
	var rest strings.Builder
	parts := partsOfMarkdown(dedented(source))
	definitions := parser.NewContext()
	if len(parts) > 1 && strings.Contains(source, "]:") { // They hold for every part.
		lines := strings.Join(definition().FindAllString(source, -1), "\n")
		markdownParser().Parse(text.NewReader([]byte(lines)), parser.WithContext(definitions))
	}
	for _, part := range parts {
		context := parser.NewContext()
		for _, reference := range definitions.References() {
			context.AddReference(reference)
		}
		rest.Write(found.read(part, context, indents))
	}
	found.rest = rest.String()
	return found
}

// partsOfMarkdown cuts a long text between its code samples, and long lines before a bracket. The parser takes a
// hundred times a text's size in memory, and up to the square of a line's length in time.
func partsOfMarkdown(source string) [][]byte {
	const longPart, longLine = 256 << 10, 1000
	var parts [][]byte
	var part []byte
	fence := ""
	endIf := func(isLong bool) {
		if isLong && fence == "" {
			parts, part = append(parts, part), nil
		}
	}
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		signs := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
		if fence == "" && len(signs) >= 3 && !strings.Contains(trimmed[len(signs):], "`") {
			fence = signs
		} else if signs == trimmed && strings.HasPrefix(signs, fence) {
			fence = ""
		}
		for len(line) > longLine {
			at := strings.IndexByte(line[longLine:], '[') + longLine
			if at < longLine {
				break
			}
			at = len(strings.TrimSuffix(line[:at], "!"))
			part, line = append(append(part, line[:at]...), '\n'), line[at:]
			endIf(len(part) > 2*longPart)
		}
		part = append(part, line...)
		endIf(len(part) > longPart && trimmed == "" || len(part) > 2*longPart)
	}
	return append(parts, part)
}

// read adds the addresses in one part, and returns that without its samples.
func (found *markdown) read(content []byte, context parser.Context, indents bool) []byte {
	rest := bytes.Clone(content)
	blank := func(sample text.Segment) {
		copy(rest[sample.Start:], bytes.Repeat([]byte(" "), sample.Stop-sample.Start))
	}
	address := func(destination []byte) string {
		return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(destination))))
	}
	_ = ast.Walk(markdownParser().Parse(text.NewReader(content), parser.WithContext(context)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Image:
			found.images = append(found.images, address(n.Destination))
		case *ast.Link:
			found.links = append(found.links, address(n.Destination))
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				blank(n.Segment)
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := 0; i < n.Lines().Len() && (indents || n.Kind() == ast.KindFencedCodeBlock); i++ {
				blank(n.Lines().At(i))
			}
		}
		return ast.WalkContinue, nil
	}) // the function above has no error
	return rest
}

// dedented takes the first line's indentation from every line, as libraries do with Markdown that stands in a page.
func dedented(source string) string {
	space := source[:len(source)-len(strings.TrimLeft(source, " \t\r\n"))]
	indentation := space[strings.LastIndexAny(space, "\r\n")+1:]
	return strings.ReplaceAll("\n"+source, "\n"+indentation, "\n")[1:]
}

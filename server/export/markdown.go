package export

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown is what a text names if it is read as Markdown.
type markdown struct {
	images, links []string
	// rest is the text without its code samples.
	rest string
}

// parseMarkdown takes an indented block for a sample only if indents is set, since HTML is indented too.
func parseMarkdown(source string, indents bool) markdown {
	var found markdown
	content := []byte(dedented(source))
	rest := bytes.Clone(content)
	blank := func(sample text.Segment) {
		copy(rest[sample.Start:], bytes.Repeat([]byte(" "), sample.Stop-sample.Start))
	}
	address := func(destination []byte) string {
		return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(destination))))
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(content)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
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
	found.rest = string(rest)
	return found
}

// dedented takes the first line's indentation from every line, as libraries do with Markdown that stands in a page.
func dedented(source string) string {
	space := source[:len(source)-len(strings.TrimLeft(source, " \t\r\n"))]
	indentation := space[strings.LastIndexAny(space, "\r\n")+1:]
	return strings.ReplaceAll("\n"+source, "\n"+indentation, "\n")[1:]
}

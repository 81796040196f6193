package export

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"htmlclay/server/lazy"
	"htmlclay/server/markup"
)

// styleSheet inlines a style sheet with all that it names.
func (p *page) styleSheet(target *url.URL) string {
	return p.rewritten(target, styleType+p.label(target), func(sheet []byte) []byte { return p.style(p.asUTF8(sheet), target) })
}

// style embeds what a style sheet or a style attribute names.
func (p *page) style(source []byte, base *url.URL) []byte {
	return replaceInStyle(source, func(address string, isImport bool) string {
		if isImport {
			return p.embed(base, address, p.styleSheet)
		}
		return p.embed(base, address, p.file)
	})
}

// replaceInStyle passes each address in CSS through replace.
func replaceInStyle(source []byte, replace func(address string, isImport bool) string) []byte {
	var edits markup.Edits
	input := parse.NewInputBytes(bytes.Clone(source))
	lexer := css.NewLexer(input)
	// rule is the at-rule whose prelude is being read, and functions are those that are open.
	rule, functions := "", []string{""}
	for kind, text := lexer.Next(); kind != css.ErrorToken; kind, text = lexer.Next() {
		switch kind {
		case css.AtKeywordToken:
			rule = strings.ToLower(string(text))
		case css.SemicolonToken, css.LeftBraceToken, css.RightBraceToken:
			rule = ""
		case css.FunctionToken, css.LeftParenthesisToken:
			functions = append(functions, strings.ToLower(string(text)))
		case css.RightParenthesisToken:
			functions = functions[:max(1, len(functions)-1)]
		case css.URLToken, css.StringToken:
			isImport := rule == "@import" && len(functions) == 1
			isAddress := kind == css.URLToken || isImport || strings.HasSuffix(functions[len(functions)-1], "image-set(")
			if !isAddress || rule != "" && !isImport { // @namespace and @supports load nothing
				continue
			}
			address := addressIn(kind, string(text))
			if replaced := replace(address, isImport); replaced != address {
				edits.Replace(input.Offset()-len(text), input.Offset(), `url("`+styleQuoter.Replace(replaced)+`")`)
			}
		}
	}
	return edits.Apply(source)
}

var (
	styleQuoter = strings.NewReplacer(`"`, "%22", `\`, "%5C", "<", "%3C")
	styleEscape = lazy.Regexp(`(?s)\\(?:[[:xdigit:]]{1,6}\s?|.)`)
)

func addressIn(kind css.TokenType, token string) string {
	if kind == css.URLToken {
		_, token, _ = strings.Cut(token, "(")
		token = strings.TrimSpace(strings.TrimSuffix(token, ")"))
	}
	if token != "" && (token[0] == '"' || token[0] == '\'') {
		token = strings.TrimSuffix(token[1:], token[:1])
	}
	return styleEscape().ReplaceAllStringFunc(token, func(escape string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escape[1:]
	})
}

package cli

import (
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"htmlclay/app/instance"
	"htmlclay/server/data"
)

// The MCP tools for a page's data.

type dataInput struct {
	aboutPage
	Rules string `json:"rules,omitempty" jsonschema:"keys and CSS selectors, as in {title:\"h1\", tags:\".tag[]\", rows:[\"tbody tr\",{name:\"td\", link:\"a@href\"}]}; by default the page's own"`
}

type setDataInput struct {
	dataInput
	Data any `json:"data" jsonschema:"the keys to change, in the shape that get_data gives; a list is given whole"`
}

func (t *mcpTools) getData(call mcpCall, input dataInput) (string, error) {
	answer, err := call.data(input, nil)
	if path, _ := absolute(input.File); err == nil {
		t.reads.note(path, input, answer.JSON)
	}
	return string(answer.JSON), err
}

func (t *mcpTools) setData(call mcpCall, input setDataInput) (string, error) {
	// The arguments as they came keep a long number's digits.
	var given struct{ Data json.RawMessage }
	if err := json.Unmarshal(call.request.Params.Arguments, &given); err != nil {
		return "", err
	}
	// Some models send an object as a string.
	if text, isText := input.Data.(string); isText && isStructured(input.Rules) && isStructured(text) && jsontext.Value(text).IsValid() {
		given.Data = json.RawMessage(text)
	}
	if len(given.Data) > data.MaxBody {
		return "", errTooMuchData
	}
	var answer instance.Data
	path, _ := absolute(input.File) // the write reports a failure
	err := t.reads.guard(call, path, given.Data, func() (err error) {
		answer, err = call.data(input.dataInput, given.Data)
		return err
	})
	if !answer.Changed {
		return "The page has that data already, so nothing was written.", err
	}
	return "Written. Open tabs show it, and undo takes it back.", err
}

// isStructured reports whether rules or data are an object or a list. A page's own rules are taken to be.
func isStructured(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || text[0] == '{' || strings.HasSuffix(text, "[]") || strings.HasPrefix(text, `["`) || strings.HasPrefix(text, "[{")
}

func (call mcpCall) data(input dataInput, body []byte) (instance.Data, error) {
	path, err := absolute(input.File)
	if err != nil {
		return instance.Data{}, err
	}
	return call.app.Data(call.ctx, instance.DataCall{File: path, Rules: input.Rules, Body: body, Writer: call.clientName()})
}

package agent

import (
	"encoding/json"
	"fmt"
	"strings"

	"htmlclay/assets"
	"htmlclay/server/lazy"
	"htmlclay/wire"
)

// mention is an @ that is no part of an address. Claude Code would put the file that it names into the prompt, unasked.
var mention = lazy.Regexp(`(^|[^A-Za-z0-9])@`)

// promptFor words a request. The first of a conversation brings the rules, and the talk that the agent has missed.
func promptFor(request wire.Frame, rights *rights, first bool) string {
	var prompt strings.Builder
	if first {
		for _, section := range []string{"If htmlclay started you", "The request", "Editing well", "Answering"} {
			prompt.WriteString(assets.GuideSection(section) + "\n\n")
		}
	}
	fields := fieldsOf(request)
	if !first {
		delete(fields, "thread")
	}
	fields["file"] = wire.JSON(rights.page.Path)
	if loads := rights.page.Loads(); len(loads) > 0 {
		fields["loads"] = wire.JSON(loads)
	} else {
		delete(fields, "loads")
	}
	encoded := string(wire.JSON(fields))
	for mention().MatchString(encoded) {
		encoded = mention().ReplaceAllString(encoded, `${1}\u0040`)
	}
	fmt.Fprintf(&prompt, "A request from the page, as JSON:\n\n%s", encoded)
	return prompt.String()
}

// fieldsOf gives the members of the payload, which a page's own script may have given any shape.
func fieldsOf(request wire.Frame) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(request.Payload, &fields) != nil || fields == nil {
		fields = map[string]json.RawMessage{}
		if request.Payload != nil {
			fields["payload"] = request.Payload
		}
	}
	if fields["said"] == nil {
		fields["said"] = wire.JSON(request.Text)
	}
	return fields
}

package target

import (
	"bytes"
	"encoding/json"

	"htmlclay/wire"
)

// pathMember is where the ask panel puts the steps to a target. No program gets it.
const pathMember = "htmlclayPath"

type members = map[string]json.RawMessage

// AreIn reports whether an encoded frame may have targets to complete.
func AreIn(frame []byte) bool { return bytes.Contains(frame, []byte(pathMember)) }

// Complete gives the targets of a request's payload their lines and markup, in place of their paths.
// A payload of another shape stays as it is.
func (f *Finder) Complete(source []byte, payload json.RawMessage) json.RawMessage {
	var request members
	if json.Unmarshal(payload, &request) != nil {
		return payload
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	page := f.read(source)
	page.complete(request)
	var comments []members
	if json.Unmarshal(request["comments"], &comments) == nil {
		for _, comment := range comments {
			page.complete(comment)
		}
		request["comments"] = wire.JSON(comments)
	}
	return wire.JSON(request)
}

func (p page) complete(remark members) {
	var target members
	var path []Step
	if json.Unmarshal(remark["target"], &target) != nil || json.Unmarshal(target[pathMember], &path) != nil {
		return
	}
	delete(target, pathMember)
	if place, located := p.locate(path); located {
		target["line"], target["endLine"] = wire.JSON(place.line), wire.JSON(place.endLine)
		if place.found && string(target["scripted"]) != "true" {
			target["markup"] = wire.JSON(place.markup)
		}
	}
	remark["target"] = wire.JSON(target)
}

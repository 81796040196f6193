package tabs

import (
	"context"
	"errors"
	"time"

	"htmlclay/server/workspace"
)

// mostLoads bounds the files that are watched for one tab.
const mostLoads = 2000

// load is a file that the page has asked for: the path of its address, and when, in milliseconds since 1970.
type load struct {
	Path string `json:"path"`
	At   int64  `json:"at"`
}

// followLoads tells the tab whenever one of these files changes, or else why it was refused.
func (k *socket) followLoads(ctx context.Context, loads []load) {
	for _, l := range loads {
		if k.loads[l.Path] != nil || len(k.loads) == mostLoads {
			continue
		}
		changed := func() { k.send(ctx, object{"type": "loadChanged", "path": l.Path}) }
		stop, refusal := k.file.FollowLoad(l.Path, time.UnixMilli(l.At), changed)
		k.loads[l.Path] = stop
		if refusal != nil {
			message := object{"type": "loadRefused", "msg": refusal.Error()}
			if known, _ := errors.AsType[workspace.ReachError](refusal); known.Remedy != nil {
				message["actions"] = []object{{"label": known.Remedy.Label, "href": known.Remedy.URL}}
			}
			k.send(ctx, message)
		}
	}
}

func (k *socket) dropLoads() {
	for _, stop := range k.loads {
		stop()
	}
}

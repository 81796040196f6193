package compat

import (
	"encoding/json"
	"iter"
	"slices"
	"sync"
	"time"

	"htmlclay/wire"
)

// Lane names who a frame is for.
type Lane string

// The lanes.
const (
	Editing Lane = "live"
	Viewing Lane = "saved"
)

// MaxHTML is the largest page that travels to editing tabs. They refetch a larger one.
const MaxHTML = 12 << 20

// What a feed keeps for streams that reconnect.
const (
	keptFrames    = 64
	keptBytes     = 16 << 20
	keptFor       = 5 * time.Minute
	keptResumeIDs = 256
)

const fileSystem = "file-system"

// snapshot is a tab's page, passed on to the other tabs.
type snapshot struct {
	HTML        string          `json:"html"`
	Sender      string          `json:"sender"`
	Seq         int64           `json:"seq,omitempty"`
	IdentityMap json.RawMessage `json:"identityMap,omitempty"`
	Etag        string          `json:"etag,omitempty"`
	Kind        string          `json:"kind,omitempty"`
}

type notification struct {
	Type    string    `json:"type"`
	MsgType string    `json:"msgType"`
	Seq     int64     `json:"seq"`
	Msg     string    `json:"msg"`
	Data    *snapshot `json:"data,omitempty"`
}

type frame struct {
	seq  int64
	lane Lane
	size int
	// json does its encoding in the goroutine of the stream that sends it.
	json iter.Seq[[]byte]
}

// feed holds one document's recent frames. Streams read it at their own pace, so none slows another.
type feed struct {
	mu      sync.Mutex
	frames  []frame
	size    int
	streams map[*reader]struct{}
	// lost is the newest frame of each lane that can't be replayed.
	lost    map[Lane]int64
	resumes map[string]int64
	// lingering runs from the last stream's end. With neither, nothing is kept.
	lingering *time.Timer
	relayedAt time.Time
	closed    bool
}

// newFeed returns an empty feed. It can't replay what an earlier run of the app sent.
func newFeed() *feed {
	now := wire.NextSeq()
	return &feed{
		streams: map[*reader]struct{}{},
		lost:    map[Lane]int64{Editing: now, Viewing: now},
		resumes: map[string]int64{},
	}
}

// relay passes a tab's page on.
func (f *feed) relay(lane Lane, sent snapshot) {
	f.publish(lane, len(sent.HTML), whole(func(seq int64) any {
		sent.Seq = seq
		return sent
	}))
	f.mu.Lock()
	defer f.mu.Unlock()
	if lane == Editing {
		f.relayedAt = time.Now()
	}
}

// saved shows viewing tabs the file.
func (f *feed) saved(html []byte) {
	f.publish(Viewing, len(html), func(seq int64) iter.Seq[[]byte] { return savedPage(html, seq) })
}

// changedOnDisk shows editing tabs the file.
func (f *feed) changedOnDisk(name string, html []byte, etag string) {
	f.publish(Editing, len(html), whole(func(seq int64) any {
		// ClayJS recognises this message by its ending.
		message := notification{Type: "notification", MsgType: "warning", Seq: seq, Msg: name + " changed on disk outside this tab"}
		if len(html) <= MaxHTML {
			message.Data = &snapshot{Kind: "external-change", HTML: string(html), Sender: fileSystem, Etag: etag}
		}
		return message
	}))
}

// audience counts the editing tabs, and tells when one last relayed its page.
func (f *feed) audience() (editors int, relayedAt time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for stream := range f.streams {
		if stream.lane == Editing {
			editors++
		}
	}
	return editors, f.relayedAt
}

// close ends every stream.
func (f *feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	f.stopLingering()
	f.wakeStreams()
}

func (f *feed) publish(lane Lane, size int, encode encoder) {
	f.mu.Lock()
	defer f.mu.Unlock()
	seq := wire.NextSeq()
	if len(f.streams) == 0 && f.lingering == nil {
		f.lost[lane] = seq
		return
	}
	f.frames = append(f.frames, frame{seq, lane, size, encode(seq)})
	f.size += size
	// One change makes a frame on each lane, and both must reach their streams whatever their size.
	for len(f.frames) > keptFrames || f.size > keptBytes && len(f.frames) > 2 {
		f.dropOldest()
	}
	f.wakeStreams()
}

func (f *feed) dropOldest() {
	oldest := f.frames[0]
	f.lost[oldest.lane], f.size = oldest.seq, f.size-oldest.size
	f.frames = slices.Delete(f.frames, 0, 1)
}

func (f *feed) wakeStreams() {
	for stream := range f.streams {
		stream.awake.Raise()
	}
}

func (f *feed) stopLingering() {
	if f.lingering != nil {
		f.lingering.Stop()
		f.lingering = nil
	}
}

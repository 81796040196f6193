package wire

// A session lets a handler post frames in batches and come back after a break with nothing
// lost or doubled. A host that has no sessions ignores the parameter and sends no header.
const (
	// SessionParam carries NewSession or the last session when subscribing, and the current one when posting a Batch.
	SessionParam = "session"
	NewSession   = "new"
	// SessionHeader names the session in the answer to a subscription. A different one than
	// was asked for means that the host has lost what was posted so far.
	SessionHeader = "Wire-Session"
	// MaxBatch is the size limit of an encoded Batch.
	MaxBatch = 4 * MaxFrame
)

// Limits of what is kept of one request for replay, in bytes.
const (
	// MaxKeptProgress bounds the status lines, at some 10,000 short ones. Later ones are not kept, and a Throttle thins them.
	MaxKeptProgress = 2 << 20
	// MaxAnswer bounds the answer's encoded frames. A longer one fails its request.
	MaxAnswer = 32 << 20
)

// CursorHeader in the answer to a subscription is the number to resume after if no frame has come yet.
const CursorHeader = "Wire-Cursor"

// PlaceHeader in the answer to a handler's subscription names its file or folder, whatever path that comes to have.
// The handler gives it as PlaceParam when it comes back.
const (
	PlaceHeader = "Wire-Place"
	PlaceParam  = "place"
)

// EventDismissed names the stream event that tells a program not to reconnect. Its data is a Dismissal.
const EventDismissed = "dismissed"

// Dismissal says why a program was sent away.
type Dismissal struct {
	Reason string `json:"reason"`
	// MovedTo is the new path of a handler's file or folder. It may attach there.
	MovedTo string `json:"movedTo,omitempty"`
}

// Batch is what a handler posts in a session.
type Batch struct {
	Items []Item `json:"items,omitempty"`
	// Leave ends the session, so that the host doesn't wait for the handler to come back.
	Leave bool `json:"leave,omitempty"`
}

// ParseBatch reads a batch, treating each frame as Parse does.
func ParseBatch(data []byte) (Batch, error) {
	var batch Batch
	if err := decode(data, &batch); err != nil {
		return Batch{}, err
	}
	for i := range batch.Items {
		if err := batch.Items[i].Frame.admit(); err != nil {
			return Batch{}, err
		}
	}
	return batch, nil
}

// Item is one frame of a Batch.
type Item struct {
	// N counts the frames of one request from 1. The host skips those that it already has.
	N int `json:"n"`
	// Seen is the number under which an earlier host delivered the frame, if one did.
	Seen int64 `json:"seen,omitempty"`
	// Frame needs a File only if the session is a folder's.
	Frame Frame `json:"frame"`
}

// BatchReceipt answers a Batch. The host sends it before anyone else sees the frames,
// and ends the response once the batch's terminal frames have gone out.
type BatchReceipt struct {
	// Seqs has each item's number, or 0 for one that is terminal or was skipped.
	Seqs []int64 `json:"seqs"`
}

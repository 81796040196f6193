package wire

import (
	"encoding/json"
	"time"
)

// The clocks that a handler and its host agree on.
const (
	// SilenceLimit is how long a handler may work without a word.
	SilenceLimit = 2 * time.Minute
	// CancelGrace is how long a cancelled handler may take to stop.
	CancelGrace = 5 * time.Second
)

// TextCancelled is the text of the error frame that ends a cancelled request.
const TextCancelled = "cancelled"

// The sources of a Cause.
const (
	SourceHost        = "host"
	SourceApplication = "application"
)

// The codes of a Cause whose source is the host.
const (
	CodeStartFailed    = "helper_start_failed"
	CodeCrashed        = "helper_crashed"
	CodeNoResult       = "helper_no_result"
	CodeBadOutput      = "helper_bad_output"
	CodeResultTooLarge = "helper_result_too_large"
	CodeTimeout        = "helper_timeout"
	CodeCancelled      = "helper_cancelled"
	CodeUnsupported    = "helper_protocol_unsupported"
	// CodeEnded is only for a Refusal.
	CodeEnded = "request_ended"
)

// Cause is the payload of a structured error frame.
type Cause struct {
	Source  string          `json:"source"`
	Code    string          `json:"code"`
	Details json.RawMessage `json:"details,omitempty"`
}

// Budget is the payload of a structured handler's ack: it replaces SilenceLimit.
type Budget struct {
	Mode         string `json:"mode"`
	Milliseconds int64  `json:"budgetMs"`
}

// Patience gives how long the handler that sent this ack may be silent, which is an hour at most.
func (f Frame) Patience() time.Duration {
	var budget Budget
	_ = json.Unmarshal(f.Payload, &budget) // an ack needn't have one
	return max(SilenceLimit, time.Duration(min(budget.Milliseconds, time.Hour.Milliseconds()))*time.Millisecond)
}

// Receipt is the host's answer to a well-formed frame.
type Receipt struct {
	// OK is false if the frame came too late for its request. Refused then says why.
	OK bool `json:"ok"`
	// Delivered is 1 if a handler is attached, else 0.
	Delivered int      `json:"delivered"`
	Observers int      `json:"observers"`
	Refused   *Refusal `json:"refused,omitempty"`
}

// Refusal says why the host did not pass a frame on.
type Refusal struct { //nolint:errname // it is first of all part of a Receipt
	Source  string `json:"source"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

package hub

import (
	"errors"
	"log/slog"
	"runtime/debug"

	"htmlclay/wire"
)

// Hooks tell the host what the hub does. Each may be nil. They are called from any goroutine, and
// never with a lock of the hub held. A panic in one is logged, and fails the request or the responder
// that the call was about.
type Hooks struct {
	// Attaching comes before a responder is given a file or a folder, unless it is on standby. An error refuses the responder.
	Attaching func(path string) error
	// Began comes before the responder gets a request.
	Began func(Request)
	// Ending comes once for each request that began or was reopened, before its terminal frame goes out.
	Ending func(Request, wire.Frame)
	// Changed says that some file's Status may have changed.
	Changed func()
}

var errPanic = errors.New("htmlclay had an internal error; its log has the details")

// survive turns a panic into errPanic. Defer it.
func survive(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("panic in the wire", "cause", cause, "stack", string(debug.Stack()))
		*err = errPanic
	}
}

func (k Hooks) attaching(path string) (err error) {
	defer survive(&err)
	if k.Attaching != nil {
		return k.Attaching(path)
	}
	return nil
}

func (k Hooks) began(r Request) (err error) {
	defer survive(&err)
	if k.Began != nil {
		k.Began(r)
	}
	return nil
}

func (k Hooks) ending(r Request, last wire.Frame) (err error) {
	defer survive(&err)
	if k.Ending != nil {
		k.Ending(r, last)
	}
	return nil
}

func (k Hooks) changed() {
	defer survive(new(error))
	if k.Changed != nil {
		k.Changed()
	}
}

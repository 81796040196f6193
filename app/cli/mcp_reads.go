package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"
)

// dataReads keeps a model from taking back what was saved while it thought, since it sends each list whole.
type dataReads struct {
	mu     sync.Mutex
	byFile map[string]dataRead
}

// dataRead is a page's data as the model knows it.
type dataRead struct {
	input dataInput
	keys  map[string]json.RawMessage
}

// keysOf gives data that is no object one key.
func keysOf(data []byte) (keys map[string]json.RawMessage) {
	if json.Unmarshal(data, &keys) != nil || keys == nil {
		return map[string]json.RawMessage{"": data}
	}
	return keys
}

func (r *dataReads) note(path string, input dataInput, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byFile == nil {
		r.byFile = map[string]dataRead{}
	}
	r.byFile[path] = dataRead{input, keysOf(data)}
}

// guard calls write unless one of the body's keys has changed since the model read it.
func (r *dataReads) guard(call mcpCall, path string, body []byte, write func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	last, wasRead := r.byFile[path]
	if !wasRead {
		return write()
	}
	written := keysOf(body)
	if now, err := call.data(last.input, nil); err == nil { // otherwise the write says what is wrong
		keys := keysOf(now.JSON)
		for key := range written {
			if !bytes.Equal(last.keys[key], keys[key]) {
				r.byFile[path] = dataRead{last.input, keys}
				return fmt.Errorf("nothing was written, as that data has changed since you read it; make your change to what it is now: %s", now.JSON)
			}
		}
	}
	if err := write(); err != nil {
		return err
	}
	after, _ := call.data(last.input, nil) // a failure has the next write look again
	keys := keysOf(after.JSON)
	for key := range written {
		last.keys[key] = keys[key]
	}
	return nil
}

package process

import (
	"bytes"
	"io"
	"os"
	"time"
)

const (
	chunkSize = 32 << 10
	// maxLeftover is more than a program can leave unread in a pipe and in our hands when it exits.
	maxLeftover = 1<<20 + 2*chunkSize
	// slice is the most that one wait counts for, so that a stall of our own doesn't use up the linger.
	slice = 25 * time.Millisecond
)

// Output is a program's stdout or stderr. It gives all that the program itself
// wrote, however slowly it is read, but doesn't wait long for a background child.
type Output struct {
	pipe           *os.File
	chunks         chan []byte
	exited, closed chan struct{}

	unread    []byte
	linger    time.Duration
	leftover  int
	abandoned bool
}

func newOutput(pipe *os.File, exited chan struct{}, linger time.Duration) *Output {
	o := &Output{pipe: pipe, chunks: make(chan []byte), exited: exited, closed: make(chan struct{}), linger: linger}
	go o.pump()
	return o
}

// pump does the blocking reads, since a pipe has no deadlines on Windows.
func (o *Output) pump() {
	defer close(o.chunks)
	buffer := make([]byte, chunkSize)
	for {
		n, err := o.pipe.Read(buffer)
		if err != nil {
			return
		}
		select {
		case o.chunks <- bytes.Clone(buffer[:n]):
		case <-o.closed:
			return
		}
	}
}

func (o *Output) Read(p []byte) (int, error) {
	for open := true; len(o.unread) == 0; {
		select {
		case <-o.exited:
			open = o.awaitLeftover()
		default:
			select {
			case o.unread, open = <-o.chunks:
			case <-o.exited:
			}
		}
		if !open {
			return 0, io.EOF
		}
	}
	n := copy(p, o.unread)
	o.unread = o.unread[n:]
	return n, nil
}

// awaitLeftover waits a moment for output after the exit, and reports whether more may come.
func (o *Output) awaitLeftover() (open bool) {
	if o.abandoned = o.linger <= 0 || o.leftover > maxLeftover; o.abandoned {
		return false
	}
	began := time.Now()
	select {
	case o.unread, open = <-o.chunks:
	case <-time.After(slice):
		open = true
	}
	o.linger -= min(time.Since(began), slice)
	o.leftover += len(o.unread)
	return open
}

// Abandoned reports whether the output ended while something still held it open.
func (o *Output) Abandoned() bool { return o.abandoned }

func (o *Output) close() {
	close(o.closed)
	o.pipe.Close()
}

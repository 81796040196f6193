package client

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
)

// The reasons why no site was found for a file.
var (
	ErrNotRunning   = errors.New("HTML Clay is not running, or has never served this file's folder")
	ErrRecoveryPage = errors.New("this address is held by HTML Clay's recovery page, so nothing is open here")
	ErrNotOpen      = errors.New("no HTML Clay site is serving this file; open it first")
)

// ErrBlocked means that this process may not connect, so it can't tell whether the app runs.
var ErrBlocked = errors.New("the connection to htmlclay was blocked, probably by a sandbox; " +
	"run this command outside it, or use the tools of `htmlclay mcp`")

// IsBlocked reports whether a connection failed because this process is kept from the network or from sockets.
func IsBlocked(err error) bool {
	return errors.Is(err, ErrBlocked) || errors.Is(err, fs.ErrPermission) || errors.Is(err, errNoLoopback)
}

// RefusedError is a host's refusal.
type RefusedError struct {
	Location
	// What names what was refused, such as "handler subscription".
	What   string
	Status int
	Body   []byte
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s refused the %s: %s", e.Anchor, e.What, http.StatusText(e.Status))
}

// AmbiguousError says that both apps serve the file, and at which origins.
type AmbiguousError struct{ HTMLClay, Hyperclay string }

func (e *AmbiguousError) Error() string { return "both HTML Clay and Hyperclay Local serve this file" }

// DismissedError ends a stream whose host has asked it not to come back.
type DismissedError struct {
	Reason string
	// MovedTo is set if the file or folder has a new path.
	MovedTo string
}

func (e *DismissedError) Error() string { return e.Reason }

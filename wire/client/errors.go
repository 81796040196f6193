package client

import (
	"errors"
	"fmt"
	"net/http"
)

// The reasons why no site was found for a file.
var (
	ErrNotRunning   = errors.New("HTML Clay is not running, or has never served this file's folder")
	ErrRecoveryPage = errors.New("this address is held by HTML Clay's recovery page, so nothing is open here")
	ErrNotOpen      = errors.New("no HTML Clay site is serving this file; open it first")
)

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
type DismissedError struct{ Reason string }

func (e *DismissedError) Error() string { return e.Reason }

package handler

import (
	"fmt"

	"htmlclay/wire"
)

// Error is a failure with a code, which a structured handler's page gets beside the text.
type Error struct {
	Text  string
	Cause wire.Cause
}

func (e *Error) Error() string { return e.Text }

var errCancelled = hostError(wire.CodeCancelled, wire.TextCancelled)

func hostError(code, format string, args ...any) *Error {
	return &Error{Text: fmt.Sprintf(format, args...), Cause: wire.Cause{Source: wire.SourceHost, Code: code}}
}

func (e *Error) withLimit(field string, limit int) *Error {
	e.Cause.Details = wire.JSON(map[string]any{"field": field, "limit": limit})
	return e
}

func (e *Error) withReason(field, reason string) *Error {
	e.Cause.Details = wire.JSON(map[string]any{"field": field, "reason": reason})
	return e
}

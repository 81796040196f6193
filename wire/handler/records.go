package handler

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"htmlclay/wire"
	"htmlclay/wire/handler/process"
)

// Limits of the jsonl protocol, in bytes.
const (
	maxRecord       = 512 << 10
	maxStatusRecord = 32 << 10
	maxCode         = 128
	maxUnit         = 64
	maxDescription  = 8 << 10
)

// record is one line of a structured handler's output: a status, a result or a failure.
type record struct {
	text     string
	progress json.RawMessage
	result   json.RawMessage
	failure  *Error
}

func (r record) terminal() bool { return r.result != nil || r.failure != nil }

func readRecords(r *Request, stdout *process.Output) (verdict, err error) {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxRecord+len("\r\n"))
	var last record
	number := 1
	for ; lines.Scan(); number++ {
		if last.terminal() {
			return nil, invalid("record", "follows the result or error").inRecord(number)
		}
		var fault *Error
		if last, fault = parseRecord(lines.Bytes()); fault != nil {
			return nil, fault.inRecord(number)
		}
		if !last.terminal() {
			r.StatusWith(last.text, last.progress)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return nil, tooLong("line", maxRecord).inRecord(number)
	case stdout.Abandoned():
		return nil, hostError(wire.CodeBadOutput, "the handler's stdout was still open 2 seconds after it exited").withReason("stdout", "still open")
	case last.failure != nil:
		return last.failure, nil
	case last.result == nil:
		return hostError(wire.CodeNoResult, "the handler exited without a result or an error"), nil
	case r.Type == wire.TypeDescribe && len(last.result) > maxDescription:
		return hostError(wire.CodeResultTooLarge, "the description is larger than 8 KiB").withLimit("value", maxDescription), nil
	}
	r.Result = last.result
	return nil, nil
}

func parseRecord(line []byte) (parsed record, fault *Error) {
	if len(line) > maxRecord {
		return record{}, tooLong("line", maxRecord)
	}
	if !utf8.Valid(line) || !json.Valid(line) {
		return record{}, invalid("line", "is not one JSON value in UTF-8")
	}
	o := readObject("record", line)
	switch o.text("type", maxCode) {
	case "status":
		if len(line) > maxStatusRecord {
			o.reject(tooLong("record", maxStatusRecord))
		}
		parsed.text = o.text("text", wire.MaxText)
		if progress := o.members["progress"]; progress != nil {
			o.reject(checkProgress(progress))
			parsed.progress = wire.JSON(map[string]any{"progress": progress})
		}
	case "result":
		if parsed.result = o.members["value"]; parsed.result == nil {
			o.reject(invalid("value", "is missing"))
		}
	case "error":
		cause := wire.Cause{Source: wire.SourceApplication, Code: o.words("code", maxCode), Details: o.members["details"]}
		parsed.failure = &Error{Text: o.words("message", wire.MaxText), Cause: cause}
	default:
		o.reject(invalid("type", `is not "status", "result" or "error"`))
	}
	return parsed, o.fault
}

func checkProgress(data []byte) *Error {
	o := readObject("progress", data)
	o.amount("completed")
	if total := o.members["total"]; total != nil && string(total) != "null" {
		o.amount("total")
	}
	if o.members["unit"] != nil {
		o.text("unit", maxUnit)
	}
	return o.fault
}

// object reads the members of a JSON object by their exact names, and keeps the first fault that it finds.
type object struct {
	members map[string]json.RawMessage
	fault   *Error
}

// readObject takes valid JSON, so the decoder can't fail.
func readObject(field string, data []byte) *object {
	o := &object{members: map[string]json.RawMessage{}}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		o.reject(invalid(field, "is not an object"))
		return o
	}
	for decoder.More() {
		key, _ := decoder.Token()
		name, _ := key.(string)
		if o.members[name] != nil {
			o.reject(invalid(wire.Cut(name, maxCode), "appears twice"))
		}
		var value json.RawMessage
		_ = decoder.Decode(&value)
		o.members[name] = value
	}
	return o
}

func (o *object) reject(fault *Error) {
	if o.fault == nil {
		o.fault = fault
	}
}

func (o *object) text(name string, limit int) string {
	var text *string
	if json.Unmarshal(o.members[name], &text) != nil || text == nil {
		o.reject(invalid(name, "is not a string"))
		return ""
	}
	if len(*text) > limit {
		o.reject(tooLong(name, limit))
	}
	return *text
}

func (o *object) words(name string, limit int) string {
	text := o.text(name, limit)
	if text == "" {
		o.reject(invalid(name, "is empty"))
	}
	return text
}

func (o *object) amount(name string) {
	var amount *float64
	if json.Unmarshal(o.members[name], &amount) != nil || amount == nil || *amount < 0 {
		o.reject(invalid(name, "is not a finite number of at least 0"))
	}
}

func invalid(field, reason string) *Error {
	return hostError(wire.CodeBadOutput, "%s %s", field, reason).withReason(field, reason)
}

func tooLong(field string, limit int) *Error {
	return hostError(wire.CodeBadOutput, "%s is longer than %d bytes", field, limit).withLimit(field, limit)
}

func (e *Error) inRecord(number int) *Error {
	e.Text = fmt.Sprintf("the handler's output line %d is invalid: %s", number, e.Text)
	return e
}
